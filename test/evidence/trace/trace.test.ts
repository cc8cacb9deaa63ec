import { transformSync } from 'esbuild';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { readTrace } from '../../../src/evidence/trace';
import { Project } from '../../../src/project/project';
import { openProject, tempFolder, writeFiles } from '../../support/folders';
import { named, read } from './support';

const BLANK = '\n'.repeat(50);
const crash = (folder, file) => spawnSync(process.execPath, [join(folder, file)], { encoding: 'utf8' }).stderr;
const times = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

test('prose comes back unchanged, and the project is not listed for it', async () => {
  const project = await openProject(tempFolder({ 'index.js': '' }));
  const files = vi.spyOn(project, 'files');
  const text = '12:30:05 is when db.example.com:5432 and localhost:3000 died.\n> list.get(3) in index.js\n> is slow\n';
  expect(await readTrace(text, project)).toEqual({ frames: [], origin: null, stale: [], text });
  expect(files).not.toHaveBeenCalled();
});

test('two roots that hold one path are told apart, here and on another machine', async () => {
  const roots = ['api', 'web'].map((name) => ({ name, folder: tempFolder({ 'src/a.ts': BLANK }) }));
  const project = await Project.open(roots);
  const originOf = async (path) => (await readTrace(`Error: x\n    at f (${path}:3:1)`, project)).origin?.file;
  expect(await originOf(join(roots[1].folder, 'src/a.ts'))).toBe('web/src/a.ts');
  expect(await originOf(join(roots[0].folder, 'src/a.ts'))).toBe('api/src/a.ts');
  expect(await originOf('/ci/web/src/a.ts')).toBe('web/src/a.ts');
  expect(await originOf('src/a.ts')).toBeUndefined();
});

test("reads a server's error page", async () => {
  const page = [
    '<b>Warning</b>:  Undefined variable $day in <b>/var/www/Due.php</b> on line <b>8</b><br />',
    '<pre>Error: no &#39;day&#39;<br> &nbsp; &nbsp;at due (/var/www/due.js:3:9)</pre>',
  ];
  const { frames, text } = await read(page.join('\n'), { 'Due.php': BLANK, 'due.js': BLANK });
  expect(frames.map(named)).toEqual(['due.js:3', 'Due.php:8']);
  expect(text).toContain("Error: no 'day'\n    at due (due.js:3:9)");
});

test("reads what the editor's Problems view copies", async () => {
  const problem = (file, line) =>
    JSON.stringify({ resource: `/c:/library/${file}`, message: 'no day', startLineNumber: line }, null, '\t');
  const text = `Why?\n[${problem('src/due.ts', 12)},${problem('src/fines.ts', 4)}]`;
  const { frames } = await read(text, { 'src/due.ts': BLANK, 'src/fines.ts': BLANK, 'due.ts': BLANK });
  expect(frames.map(named)).toEqual(['src/due.ts:12', 'src/fines.ts:4']);
});

describe('an ignored built file', () => {
  const source =
    'interface Loan {\n  day: { n: number };\n}\nfunction due(loan: Loan) {\n  return loan.day.n;\n}\ndue({});\n';
  const build = (sourcemap) =>
    transformSync(source, { loader: 'ts', minify: true, sourcemap, sourcefile: '../src/due.ts' });
  const run = async (built) => {
    const folder = tempFolder({ '.gitignore': 'dist', 'src/due.ts': source, 'lib/due.ts': BLANK, ...built });
    return readTrace(crash(folder, 'dist/due.js'), await openProject(folder));
  };

  test.each([
    ['inline', { 'dist/due.js': build('inline').code }],
    ['beside it', { 'dist/due.js': build('external').code, 'dist/due.js.map': build('external').map }],
  ])('leads to the source through a map %s', async (_, built) => {
    const { frames, stale, text } = await run(built);
    expect(frames.map(named)).toEqual(['src/due.ts:5', 'src/due.ts:7']);
    expect(stale).toEqual([]);
    expect(text).toContain('(src/due.ts:5)');
  });

  test('is found from a URL, in whichever folder it was built', async () => {
    const { code, map } = build('external');
    const folder = tempFolder({
      '.gitignore': 'site',
      'apps/web/src/due.ts': source,
      'apps/web/site/due-4f2a.js': `${code}\nvoid 0;`,
      'apps/web/site/due-4f2a.js.map': map,
    });
    const at = (position) => `    at https://library.example/due-4f2a.js:${position}`;
    const text = ['TypeError: no day', at(`1:${code.indexOf('.day') + 2}`), at('3:1')].join('\n');
    // The second frame maps to nothing, as a bundler's own code does.
    expect((await readTrace(text, await openProject(folder))).frames.map(named)).toEqual(['apps/web/src/due.ts:5']);
  });

  test('is the place itself when its map is broken', async () => {
    const { frames } = await run({ 'dist/due.js': build(false).code, 'dist/due.js.map': '{' });
    expect(frames.map(named)).toEqual(['dist/due.js:1']);
  });
});

describe('another version', () => {
  const program = [
    'class Shelf { get first() { return this.books[0]; } }',
    'const table = { ["look" + "up"]: () => new Shelf().first };',
    'function browse() { [1].forEach(() => table.lookup()); }',
    'setTimeout(function () { browse(); });',
  ];
  const staleAfter = async (lines) => {
    const folder = tempFolder({ 'shelf.js': program.join('\n') });
    const text = crash(folder, 'shelf.js');
    writeFiles(folder, { 'shelf.js': lines.join('\r\n') });
    return (await readTrace(text, await openProject(folder))).stale.map(named);
  };

  test('is not suspected of getters, computed names and callbacks', async () => {
    expect(await staleAfter(program)).toEqual([]);
  });

  test('shows in a changed line, a renamed function and a shorter file', async () => {
    expect(await staleAfter(program.with(0, 'class Shelf { first = 1; }'))).toEqual(['shelf.js:1']);
    expect(await staleAfter(program.map((line) => line.replace('browse', 'visit')))).toEqual(['shelf.js:3']);
    expect(await staleAfter(program.slice(0, 2))).toContain('shelf.js:4');
  });

  test('shows in a frame on a blank line', async () => {
    const stale = async (code) => (await read('panic: no day\n\t/ci/due.go:2 +0x1a', { 'due.go': code })).stale;
    expect(await stale('func due() {\n\tpanic(day)\n}\n')).toEqual([]);
    expect(await stale('func due() {\n\n\tpanic(day)\n}\n')).toEqual([{ file: 'due.go', line: 2 }]);
  });

  test.each([
    [
      'Python',
      'a.py',
      'Traceback (most recent call last):\n  File "/x/a.py", line 2, in <lambda>\n    total = 1 / n\nE: x',
    ],
    ['Jest', 'a.js', '    > 2 |   total = 1 / n\n        |   ^\n\n      at Object.n (a.js:2:3)\n      at b.js:2:1'],
    ['gcc', 'a.c', 'a.c:2:3: error: no n\n    2 |   total = 1 / n\n      |   ^~~~~'],
  ])('shows in the source that %s quotes', async (_, file, text) => {
    const stale = async (line) => (await read(text, { [file]: `\n\t${line}\n`, 'b.js': BLANK })).stale.map(named);
    expect(await stale('total = 1 / n')).toEqual([]);
    expect(await stale('total = 2 * n')).toEqual([`${file}:2`]);
  });
});

describe('the text', () => {
  const files = { 'src/due.js': BLANK, 'due.py': BLANK };

  test('loses prefixes, long paths and library frames', async () => {
    const lines = [
      'error[E42]: no day',
      '    at parse (/home/kim/library/node_modules/dates/index.js:1:1)',
      '    at due (/home/kim/library/src/due.js:3:9)',
      '    at Module._compile (node:internal/modules/cjs/loader:1521:14)',
      '    at Module.load (node:internal/modules/cjs/loader:1266:32)',
    ];
    const { text } = await read(lines.map((line) => `web-1  | \x1b[31m${line}\x1b[0m`).join('\r\n'), files);
    expect(text.split('\n')).toEqual([
      'error[E42]: no day',
      '    at parse (node_modules/dates/index.js:1:1)',
      '    at due (src/due.js:3:9)',
      '    [2 library frames]',
    ]);
  });

  test("loses banners, addresses and a sanitizer's memory dump", async () => {
    const lines = [
      '   Compiling library v0.1.0 (/ci)',
      'ERROR: AddressSanitizer: heap-use-after-free',
      '    #0 0x5646dc6702e8 in due /ci/due.c:11',
      'Shadow bytes around the buggy address:',
      '  0x0c047fff7ff0: 00 00 00 00',
      '=>0x0c047fff8000: fa fa[fd]fa',
      '  0x0c047fff8010: fa fa fa fa',
      'ABORTING',
    ];
    const { text } = await read(lines.join('\n'), { 'due.c': BLANK });
    expect(text.split('\n')).toEqual([lines[1], '    #0 due due.c:11', 'ABORTING']);
  });

  test('loses the fields that wrap each line of output', async () => {
    const lines = ['Error: no day', '    at due (src/due.js:3:9)'];
    const records = lines.map((line) => JSON.stringify({ Time: 1, Package: 'loans', Output: `${line}\n` }));
    expect((await read(records.join('\n'), files)).text).toBe(lines.join('\n'));
  });

  test('folds a recursion', async () => {
    const frames = times(10_000, (index) => `  File "/app/due.py", line ${3 + (index % 2)}, in due`);
    const { text } = await read(`Traceback (most recent call last):\n${frames}\nRecursionError: too deep`, files);
    expect(text).toContain('line 4, in due\n  [these 2 lines 4999 more times]\nRecursionError: too deep');
  });

  test('keeps the first and last errors of a long log', async () => {
    const noise = times(3000, (index) => `INFO served request ${index}`);
    const error = (name) => `TypeError: ${name}\n    at due (/app/src/due.js:3:9)`;
    const { text } = await read(
      [noise, error('first'), noise, error('middle'), noise, error('last'), noise].join('\n'),
      files,
    );
    expect(text).toContain('TypeError: first\n    at due (src/due.js:3:9)');
    expect(text).toContain('TypeError: last');
    expect(text.length).toBeLessThan(600);
  });

  test('finds the one trace of the project among megabytes of others', async () => {
    const noise = times(20_000, (index) => `Error: retry ${index}\n    at get (/app/node_modules/http/agent.js:7:1)`);
    const { text, origin } = await read(
      `${noise}\nTypeError: no day\n    at due (/app/src/due.js:3:9)\n${noise}`,
      files,
    );
    expect(named(origin)).toBe('src/due.js:3');
    for (const part of ['retry 0', 'TypeError: no day', 'retry 19999']) expect(text).toContain(part);
  });

  test('keeps the message below a minified line', async () => {
    const code = 'a=b.c(1);'.repeat(20_000);
    const { text } = await read(`/app/src/due.js:1\n${code}\n${' '.repeat(90_000)}^\n\nTypeError: no c`, files);
    expect(text).toContain('TypeError: no c');
    expect(text.length).toBeLessThanOrEqual(2500);
  });

  test('keeps where long values differ', async () => {
    const value = (word) => `"${'ab '.repeat(900)}${word}${' cd'.repeat(900)}"`;
    const diff = `${times(150, (index) => `    "key${index}": true,`)}\n-   "fine": 1,\n+   "fine": 2,`;
    const failure = `AssertionError: differ\nExpected: ${value('Monday')}\nReceived: ${value('Friday')}\n${diff}`;
    const { text } = await read(
      `${failure}\n${times(150, (index) => `    "k${index}": 0,`)}\n    at f (src/due.js:3:9)`,
      files,
    );
    for (const part of ['Monday', 'Friday', '"fine": 1', '"fine": 2', 'src/due.js:3']) expect(text).toContain(part);
  });

  test('leaves JSON and HTML that are values as they are', async () => {
    const values = ['Expected: {"time":1,"text":"a\\n b"}', 'Received: <b>&lt;</b><br>', '{\n  "version": 1\n}'];
    const failure = ['Error: differ', ...values, '    at f (src/due.js:3:9)'].join('\n');
    expect((await read(failure, files)).text).toBe(failure);
  });
});

test.for([0, 2])('an error tracker’s event, indented by %i, has its oldest call first', async (indent) => {
  const frames = (...lines) => ({ frames: lines.map((lineno) => ({ filename: 'app/a.py', function: 'f', lineno })) });
  const sentry = { event_id: '1', exception: { values: [{ stacktrace: frames(1, 2) }, { stacktrace: frames(3, 4) }] } };
  const rollbar = { data: { body: { trace_chain: [frames(3, 4), frames(1, 2)] } } };
  for (const event of [sentry, rollbar]) {
    const trace = await read(JSON.stringify(event, null, indent), { 'app/a.py': BLANK });
    expect(trace.frames.map(({ line }) => line)).toEqual([2, 1, 4, 3]);
  }
});

test('the line that declares a test, named above its stack, is not the origin', async () => {
  const text = `test at test/cart.test.js:3:1
✖ counts units (1.2ms)
  TypeError: Cannot read properties of undefined (reading 'price')
      at total (/ci/shop/src/cart.js:7:20)
      at TestContext.<anonymous> (/ci/shop/test/cart.test.js:5:10)`;
  const { frames } = await read(text, { 'src/cart.js': BLANK, 'test/cart.test.js': BLANK });
  expect(frames.map(named).slice(0, 2)).toEqual(['src/cart.js:7', 'test/cart.test.js:5']);
});
