// What models can reach with read, search and edit, in files as people really keep them.
import { expect, test } from 'vitest';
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
  const [whole, cut, found, stretch] = await answersTo(
    { 'a.js': line(540), 'b.js': line(12_000) },
    read('a.js'),
    read('b.js'),
    call('search', { pattern: 'FAULT' }),
    read('b.js:1:12012'),
  );
  expect(whole).toContain('FAULT');
  expect(cut).toMatch(/line cut\) Read :1:401 for more\.$/);
  expect(found).toMatch(/^a\.js\n1:552 ….*FAULT];\nb\.js\n1:12012 ….*FAULT];$/);
  expect(stretch).toMatch(/^b\.js\n1 ….{300,500}FAULT];$/);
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
  const edit = async (one) => {
    const [file] = await stage(draft, [one], { agent: 'brain' });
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
