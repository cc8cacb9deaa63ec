// What models can reach with read, search and edit, in files as people really keep them.
import { expect, test } from 'vitest';
import { placed } from '../../src/agent/tools/edit-input';
import { Draft } from '../../src/draft/draft';
import { stage } from '../../src/draft/staging';
import { RunLog } from '../../src/runs/log';
import { call, lastText, say } from '../server/script';
import { setUp } from '../support/fleet';
import { openProject, tempFolder } from '../support/folders';

async function answersTo(files, ...calls) {
  const fleet = await setUp({ files, brain: [...calls, say('Done.')] });
  await fleet.finish();
  return fleet.requests().slice(1).map(lastText);
}
const read = (...places) => call('read', { places });

test('every part of a long line can be seen', async () => {
  const line = (length) => `const 表 = [${'1234, '.repeat(length / 6)}FAULT];`;
  const [found, whole, cut, stretch] = await answersTo(
    { 'a.js': line(540), 'b.js': line(12_000) },
    call('search', { pattern: 'FAULT' }),
    read('a.js'),
    read('b.js'),
    read('b.js:1:12012'),
  );
  expect(whole).toContain('FAULT');
  expect(cut).toMatch(/line cut\) Read :1:401 for more\.$/);
  expect(found).toMatch(/^a\.js\n1:552 ….*FAULT];\nb\.js\n1:12012 ….*FAULT];$/);
  expect(stretch).toMatch(/^b\.js\n1 ….{300,500}FAULT];$/);
});

test('once lines have moved, a number holds only for a line that was read again', async () => {
  const scratch = (at) => call('run', { command: 'cat a.txt', scratch: [{ at, new: 'x' }] });
  const spec = call('spec', {
    cause: 'It is short.',
    chain: ['a.txt:1 starts'],
    edits: [{ at: 'a.txt:1+', new: 'new', why: 'Longer.' }],
  });
  const fleet = await setUp({
    files: { 'a.txt': 'a\nb\nc\n' },
    allow: ['cat a.txt', 'false'],
    brain: [read('a.txt'), spec, read('a.txt:3'), scratch('a.txt:4'), scratch('a.txt:3'), say('Done.')],
  });
  await fleet.finish({ check: { command: 'false' } });
  expect(fleet.requests().slice(-2).map(lastText)).toEqual([
    expect.stringContaining('may not be those that you saw'),
    'Exit 0\na\nnew\nx\nc',
  ]);
});

test('one place of a read may name several, as that of an edit does', async () => {
  expect(await answersTo({ 'a.txt': 'a\nb\nc\n' }, read('a.txt:1, :3'))).toEqual(['a.txt\n1 a\na.txt\n3 c']);
});

test('a name gives all that bears it, and a wrong one gives the nearest few', async () => {
  const others = Array.from({ length: 40 }, (_, n) => `function step${n}() { const Cart = ${n}; }`).join('\n');
  const [shared, type, python, absent] = await answersTo(
    {
      'a.ts': `interface Cart { items: Item[] }\n${others}\nexport const Cart = {\n  empty: true,\n};\ntype Item = 1;\nfunction totalOf() {}`,
      'b.py': 'def f(): pass\nRATES = {\n  "uk": 20,\n}\n',
    },
    ...['a.ts#Cart', 'a.ts#Item', 'b.py#RATES', 'a.ts#getTotal'].map((place) => read(place)),
  );
  expect(shared).toMatch(/^a\.ts\n1 interface Cart.*\na\.ts\n42 export const Cart = \{\n {2}empty: true,\n\};$/);
  expect(type).toContain('45 type Item = 1;');
  expect(python).toContain('"uk": 20');
  expect(absent).toMatch(/^a\.ts defines no getTotal\. Nearest: totalOf(, \w+){7}$/);
});

test('a search of a place that is not there says so', async () => {
  const places = ['lib', 'lib/**/*.js', '*.py', 'src/*.py', 'src', 'build'];
  const files = { 'src/a.js': '', 'build/a.js': '', '.ignore': 'build' };
  const answers = await answersTo(files, ...places.map((place) => call('search', { pattern: 'x', in: place })));
  expect(answers).toEqual([
    ...places.slice(0, 4).map((place) => `There is no ${place} to search.`),
    'No match.',
    'No match.',
  ]);
});

async function draftOf(files) {
  const draft = new Draft(new RunLog(tempFolder()), await openProject(tempFolder(files)));
  for (const path of Object.keys(files)) await draft.show('brain', path);
  const edit = async (...edits) => {
    const [file] = await stage(draft, edits, { agent: 'brain' });
    draft.log.append('edited', { agent: 'brain', files: [file] });
    return (await draft.read(file.path)).text;
  };
  return edit;
}

test('the named line tells like places apart: where they overlap, when miscounted, and after lines have moved', async () => {
  const edit = await draftOf({ a: 'x\nx\nx\n', b: 'x\n1\n2\n3\n4\nx\n', c: 'top\nx\n1\nx\n' });
  expect(await edit({ at: 'a:2', old: 'x\nx', new: 'y' })).toBe('x\ny\n');
  expect(await edit({ at: 'b:5', old: 'x', new: 'y' })).toBe('x\n1\n2\n3\n4\ny\n');
  await edit({ at: 'c:1', new: 'top\nmore\nstill more' });
  expect(await edit({ at: 'c:4', old: 'x', new: 'y' })).toBe('top\nmore\nstill more\nx\n1\ny\n');
});

test.for([
  ['a.ipynb', '{"source": ["print(1)"]}', '"one"', 'JSON'],
  ['a.jsonl', '{"a": 1}\n{"a": 2}\n', 'one', 'JSON Lines'],
  ['a.toml', 'a = 1\n', 'one two', 'TOML'],
  ['a.yml', 'a: 1\nb: 2\n', 'one: two', 'YAML'],
])('an edit may not break %s', async ([path, text, broken, format]) => {
  const edit = await draftOf({ [path]: text });
  await expect(edit({ at: path, old: '1', new: broken })).rejects.toThrow(`would not be valid ${format}:`);
  expect(await edit({ at: path, old: '1', new: '3' })).toBe(text.replace('1', '3'));
});

test('a file that may have comments, or was malformed already, is edited as asked', async () => {
  const edit = await draftOf({ 'tsconfig.json': '{"a": 1}', 'a.json': '{a: 1}' });
  for (const at of ['tsconfig.json', 'a.json'])
    expect(await edit({ at, old: '1', new: '1 /* one */' })).toContain('/*');
});

test('a search quotes neither what the brain has read nor tests, unless it finds nothing else', async () => {
  const flood = 'check(rate);\n'.repeat(40);
  const [, mixed, onlyTests, rust] = await answersTo(
    {
      'a.test.js': flood,
      'README.md': 'Set the rate.',
      'z.js': 'function f() {\n  return rate;\n}\nfunction g() {\n  return rate;\n}\n',
      'lib.rs': 'fn tax() {}\n#[cfg(test)]\nmod tests {\n    fn a() { tax() }\n}\nfn b() { tax() }\n',
    },
    read('z.js#f'),
    call('search', { pattern: 'rate' }),
    call('search', { pattern: 'check' }),
    call('search', { pattern: 'tax' }),
  );
  expect(mixed).toBe(
    'z.js (as read: 2)\n5 return rate;\nAlso in tests, docs or examples: a.test.js:1 +39, README.md:1',
  );
  expect(onlyTests).toMatch(/^a\.test\.js\n(\d+ check\(rate\);\n){25}\(There are more/);
  expect(rust).toBe('lib.rs\n1 fn tax() {}\n6 fn b() { tax() }\nAlso in tests, docs or examples: lib.rs:4');
});

test.for([
  ['after a line', 'a\nb\n', [{ at: 'f:1+', new: 'x\ny' }], 'a\nx\ny\nb\n'],
  ['at both ends', 'a\n', [{ at: 'f:0+, :1+', new: 'x\n' }], 'x\na\nx\n'],
  ['after a last line with no ending', 'a\r\nb', [{ at: 'f:2+', new: 'x' }], 'a\r\nb\r\nx'],
  [
    'between two replaced lines',
    'a\nb\n',
    [
      { at: 'f:1,2', new: 'c' },
      { at: ':1+', new: 'x' },
    ],
    'c\nx\nc\n',
  ],
  ['at several places', 'a1\na2\na3\n', [{ at: 'f:1, f:3', old: 'a', new: 'b' }], 'b1\na2\nb3\n'],
])('an edit goes %s', async ([, before, edits, after]) => {
  const edit = await draftOf({ f: before });
  expect(await edit(...placed(edits))).toBe(after);
});

test('a comma in a path does not divide it', () => {
  expect(placed([{ at: 'a, b.js:1, c,d.js:2' }, { at: '*.{js,ts}' }]).map(({ at }) => at)).toEqual([
    'a, b.js:1',
    'c,d.js:2',
    '*.{js,ts}',
  ]);
});
