import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { Draft } from '../../src/draft/draft';
import { applyEdits } from '../../src/draft/edits';
import { stage } from '../../src/draft/staging';
import { TextFile } from '../../src/project/text-file';
import { RunLog } from '../../src/runs/log';
import { openProject, tempFolder } from '../support/folders';

const edited = (content, edits, encoding?) =>
  applyEdits(new TextFile(Buffer.from(content), encoding), [edits].flat()).bytes;
const editedText = (content, edits) => edited(content, edits).toString();

test.for(['gbk', 'iso88591', 'utf16le', 'utf16be', 'shiftjis'])(
  'only the edited line of a %s file changes',
  (encoding) => {
    const comment = encoding === 'iso88591' ? 'déjà' : '中文';
    const file = (value) =>
      Buffer.from(
        iconv.encode(`// ${comment}\r\nx = ${value};\r\n// ${comment}`, encoding, {
          addBOM: encoding.startsWith('utf'),
        }),
      );
    expect(edited(file(1), { old: '1', new: `"${comment}"` }, encoding)).toEqual(file(`"${comment}"`));
  },
);

test('a character that the encoding lacks is refused by name', () => {
  expect(() => edited('x = 1\n', { old: '1', new: '"🙂"' }, 'gbk')).toThrow('(gbk) cannot hold "🙂"');
});

test('a line that does not decode is kept, and an edit that must rewrite it is refused with the cure', () => {
  const file = (value) => Buffer.from(`// \xd6\xd0\nx = ${value};\n`, 'latin1');
  expect(edited(file(1), { old: '1', new: '2' })).toEqual(file(2));
  expect(() => edited(file(1), { old: '//', new: '#' })).toThrow(/line 1 is not valid utf8.*real encoding/);
});

test.for(['', '\uFEFF'])('editing line 1 keeps the byte order mark %j as it was', (mark) => {
  expect(editedText(`${mark}a\nb\n`, { from: 1, to: 1, new: 'c' })).toBe(`${mark}c\nb\n`);
});

test('an edit with line feeds matches CRLF and mixed files, and every line keeps its ending', () => {
  expect(editedText('a\r\nb\r\nc\r\n', { old: 'a\nb', new: 'a\nx\ny' })).toBe('a\r\nx\r\ny\r\nc\r\n');
  expect(editedText('a\r\nb\nc\rd\n', { old: 'a\nb\nc\n', new: 'A\nb\nC\n' })).toBe('A\r\nb\nC\rd\n');
});

test.for(['', '\n', '\n\n'])('editing the last line keeps the ending %j', (ending) => {
  expect(editedText(`a\nb${ending}`, { old: 'b', new: 'c' })).toBe(`a\nc${ending}`);
  expect(editedText(`a\nb${ending}`, { from: 2, to: 2, new: 'c\n' })).toBe(`a\nc${ending}`);
  expect(editedText(`a\nb${ending}`, { from: 2, to: 2, new: '' })).toBe(`a${ending}`);
});

test('replacement patterns are written literally', () => {
  expect(editedText('a', { old: 'a', new: "$& $$ $' $1" })).toBe("$& $$ $' $1");
});

test('several edits are all counted in the file as it was', () => {
  const edits = [
    { from: 1, to: 1, new: '0\n1' },
    { from: 3, to: 3, new: '' },
    { old: 'x', new: 'X' },
    { old: 'y', new: 'Y' },
  ];
  expect(editedText('a\nx y\nc\nd\n', edits)).toBe('0\n1\nX Y\nd\n');
});

test('lines single out one of several matches', () => {
  expect(editedText('x\nx\nx\n', { from: 2, to: 2, old: 'x', new: 'y' })).toBe('x\ny\nx\n');
});

test.for([
  [{ old: 'z', new: '' }, 'not in the file'],
  [{ old: ' x', new: '' }, 'not in the file'],
  [{ old: 'x', new: '' }, 'starts at lines 1, 3'],
  [{ from: 9, to: 9, old: 'y', new: '' }, 'not at those lines, but at 2'],
  [{ from: 2, to: 2, new: 'y… (line cut)' }, 'was cut when you read it'],
  [{ from: 3, to: 4, new: '' }, 'not among its 3 lines'],
  [{ new: 'whole' }, 'the file exists'],
  [
    [
      { from: 1, to: 2, new: '' },
      { old: 'y', new: '' },
    ],
    'overlap',
  ],
  [{ from: 2, to: 2, new: 'key = "[secret]"' }, 'hidden value'],
  [{ from: 2, to: 2, new: 'KEY=[secret]' }, 'hidden value'],
  [{ old: 'db://app:[secret]@old', new: '' }, 'hidden value'],
])('%j is refused', ([edits, reason]) => {
  expect(() => edited('x\ny\nx\n', edits)).toThrow(reason);
});

test.for([
  '// ... rest of the code',
  '# existing code unchanged',
  '/* ... remaining methods ... */',
  '// 其余代码不变',
])('"%s" cannot replace real code, but a file that has it stays editable', (comment) => {
  expect(() => edited('work();\n'.repeat(200), { from: 1, to: 200, new: `start();\n${comment}` })).toThrow(
    'would replace real code',
  );
  expect(editedText(`${comment}\n${'work();\n'.repeat(9)}`, { from: 1, to: 10, new: `${comment}\nwork();` })).toBe(
    `${comment}\nwork();\n`,
  );
});

test('every replaces each match within the lines, as a rename needs', () => {
  expect(editedText('x + x\r\nx\nx\n', { from: 1, to: 2, old: 'x', new: 'cents', every: true })).toBe(
    'cents + cents\r\ncents\nx\n',
  );
});

test.for(['cache[secret]', 'const [secret] = useState();', 'useEffect(sign, [secret]);', 'keys = { [secret]: 1 }'])(
  '%s is code, unless it would replace a hidden value',
  (code) => {
    expect(editedText('x\n', { old: 'x', new: code })).toBe(`${code}\n`);
    expect(() => edited('db://app:hunter2@db\n', { from: 1, to: 1, new: code })).toThrow('hidden value');
  },
);

test.for(['gbk', 'utf16le', 'utf8'])('a %s file that is deleted and written anew keeps its form', async (encoding) => {
  const file = (text) => Buffer.from(iconv.encode(text, encoding, { addBOM: encoding !== 'gbk' }));
  const buffers = { encodingOf: async () => encoding, unsaved: async () => new Map() };
  const draft = new Draft(new RunLog(tempFolder()), await openProject(tempFolder({ a: file('旧\r\n') }), buffers));
  for (const text of [null, '新\n的\n'])
    draft.log.append('edited', {
      agent: 'brain',
      files: await stage(draft, [{ at: 'a', new: text }], { agent: 'brain' }),
    });
  expect((await draft.read('a')).bytes).toEqual(file('新\r\n的\r\n'));
});

test('every gives what replaceAll does, whether matches share a line, span lines or join them', () => {
  const text = (minLength, maxLength) => fc.string({ unit: fc.constantFrom('a', 'b', '\n'), minLength, maxLength });
  const crlf = (lines) => lines.replaceAll('\n', '\r\n');
  fc.assert(
    fc.property(text(0, 30), text(1, 3), text(0, 4), (rest, old, inserted) => {
      const content = `x\n${old}${rest}`;
      const result = editedText(crlf(content), { old, new: inserted, every: true });
      expect(result).toBe(crlf(content.replaceAll(old, inserted)));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('a link is edited through, but deleting or moving it never takes the file that it leads to', async () => {
  const folder = tempFolder({ real: 'a' });
  symlinkSync('real', join(folder, 'link'));
  const draft = new Draft(new RunLog(tempFolder()), await openProject(folder));
  const staging = (edit) => stage(draft, [{ at: 'link', ...edit }], { agent: 'brain' });
  expect(await staging({ old: 'a', new: null })).toMatchObject([{ path: 'real' }]);
  await expect(staging({ new: null })).rejects.toThrow('link is a link to real');
  await expect(staging({ moveTo: 'other' })).rejects.toThrow('link is a link to real');
});

test.for([
  ['a()\n\nb()\n', 'if x:\n  y\n', 'a()\n\nif x:\n  y\n\nb()\n'],
  ['a()\n\nb()\n', '# one\n', 'a()\n\n# one\nb()\n'],
  ['a()\nc()\nb()\n', 'if x:\n  y\n', 'a()\nc()\nif x:\n  y\nb()\n'],
])(
  'in %j, the last line break of an inserted %j is a blank line only between paragraphs',
  ([text, added, expected]) => {
    expect(editedText(text, { from: 3, to: 2, new: added })).toBe(expected);
  },
);
