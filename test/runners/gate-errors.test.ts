import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { newErrors } from '../../src/runners/gates';
import { tempFolder, writeFiles } from '../support/folders';

/** What tools that `npm test` does not install really printed: an error in file a, moved down, doubled, or in file b. */
const RECORDED = JSON.parse(readFileSync('test/fixtures/gate-outputs.json', 'utf8'));

function expectJudged({ before, moved, twice, elsewhere }) {
  expect(newErrors('', before)).toEqual([expect.stringMatching(/\ba\.\w+/)]);
  expect(newErrors(before, moved)).toEqual([]);
  expect(newErrors(twice, before)).toEqual([]);
  expect(newErrors(before, twice)).toEqual([expect.stringMatching(/\ba\.\w+/)]);
  expect(newErrors(before, elsewhere)).toEqual([expect.stringMatching(/\bb\.\w+/)]);
}

test.each(Object.keys(RECORDED))('judges %s by its new errors', (tool) => expectJudged(RECORDED[tool]));

describe('run for real', () => {
  function toolIn(files, command) {
    const cwd = tempFolder({ 'package.json': JSON.stringify({ scripts: { gate: command } }), ...files });
    const env = { ...process.env, PATH: resolve('node_modules/.bin') + delimiter + process.env.PATH };
    return (sources) => {
      writeFiles(cwd, sources);
      return spawnSync('npm run gate 2>&1', { cwd, env, shell: true, encoding: 'utf8' }).stdout;
    };
  }
  const outputsOf = (run, extension, bad) => {
    const withFiles = (a, b) => run({ [`a.${extension}`]: a, [`b.${extension}`]: b });
    return {
      before: withFiles(bad, ''),
      moved: withFiles(`\n\n${bad}`, ''),
      twice: withFiles(bad + bad, ''),
      elsewhere: withFiles('', bad),
    };
  };

  test('tsc', () => {
    const run = toolIn({}, 'tsc --noEmit --lib es5 --skipLibCheck --extendedDiagnostics a.ts b.ts');
    expectJudged(outputsOf(run, 'ts', 'Math.abs("error");\n'));
  });

  test('ESLint, with warnings among its errors', () => {
    const config = 'export default [{ rules: { "no-debugger": "error", "no-unused-vars": "warn" } }]';
    const run = toolIn({ 'eslint.config.mjs': config }, 'eslint .');
    expectJudged(outputsOf(run, 'js', '{ let error; debugger; }\n'));
  });

  test.each([
    ['node --check a.js && node --check b.js', 'js', 'const error = ;'],
    ['python3 -m py_compile a.py b.py', 'py', 'error = = 1'],
  ])('%s', (command, extension, bad) => {
    const run = toolIn({}, command);
    const [a, b] = [`a.${extension}`, `b.${extension}`];
    const before = run({ [a]: bad, [b]: '' });
    expect(newErrors(before, run({ [a]: `\n\n${bad} ` }))).toEqual([]);
    expect(newErrors(before, run({ [a]: '', [b]: bad }))).toEqual([expect.stringContaining(`${b}: SyntaxError`)]);
  });
});

test('names the instance that is new', () => {
  const error = (line) => `a.ts(${line},1): error TS2304: Cannot find name 'x'.`;
  expect(newErrors(error(9), `${error(2)}\n${error(9)}`)).toEqual([error(2)]);
});

test.each([
  ['Error: build failed in 1.25s (3 modules)', 'Error: build failed in 980ms (4 modules)', 0],
  ['[12:00:01] ERROR on line 4', '[12:10:59] ERROR on line 7', 0],
  ['', '[WARNING] /src/A.java:[3,4] error is deprecated\nCompiled src/error.ts\nFound 0 errors.', 0],
  ['[ERROR] /src/A.java:[3,4] cannot find symbol', '[ERROR] /src/B.java:[3,4] cannot find symbol', 1],
  ['v1/step1.ts(1,1): error TS1005: x', 'v1/step2.ts(1,1): error TS1005: x\nv2/step1.ts(1,1): error TS1005: x', 2],
  ['a.ts(1,1): error TS2304: x', 'a.ts(1,1): error TS2305: x', 1],
  ['cart:lint: a.js\ncart:lint:   1:1  error  x', 'till:lint: a.js\ntill:lint:   1:1  error  x', 1],
  ['. test:a: a.js\n. test:b: Error: x', '. test:a: b.js\n. test:b: Error: x', 0],
  ['a:lint: a.js\nb:lint: b.js\na:lint:   1:1  error  x', 'a:lint: a.js\na:lint:   1:1  error  x\nb:lint: b.js', 0],
  ['C:\\my app\\a.js\r\n  1:1  error  x', 'C:\\my app\\b.js\r\n  1:1  error  x', 1],
])('after %j, %j has %i new errors', (before, after, count) => {
  expect(newErrors(before, after)).toHaveLength(count);
});
