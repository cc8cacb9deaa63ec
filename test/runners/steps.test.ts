import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { selectionIn } from '../../src/runners/observe';
import { tempFolder } from '../support/folders';
import { observeIn, withScripts } from './observing';

const SCRIPTS = {
  'bad.js': "console.log('lint: 3 errors'); process.exitCode = 3;",
  'good.js': "console.log('all good');",
  'a.test.js': "require('node:test')('adds', () => {});",
};
const [BAD, GOOD] = ['failed | step | node bad.js', 'passed | step | node good.js'];

describe('a failure does not hide what follows it', () => {
  test.each([
    ['typed', 'node bad.js && node good.js', {}],
    ['in a script', 'npm test', withScripts({ test: 'node bad.js && node good.js' })],
    [
      'in nested scripts',
      'npm test',
      withScripts({ test: 'npm run a && npm run b', a: 'node bad.js', b: 'node good.js' }),
    ],
    ['in pretest', 'npm test', withScripts({ pretest: 'node bad.js', test: 'node good.js' })],
    ['before posttest', 'npm test', withScripts({ test: 'node bad.js', posttest: 'node good.js' })],
    ['in a recipe', 'make test', { Makefile: 'test:\n\tnode bad.js && node good.js\n' }],
    [
      'in a script file',
      'sh all.sh',
      { 'all.sh': '#!/bin/sh -e\n# Both.\nnode bad.js\n\nexec node good.js # Last.\n' },
    ],
    [
      'in a prerequisite',
      'make test',
      { Makefile: 'SHELL := /bin/bash\ntest: lint\n\tnode good.js\nlint:\n\tnode bad.js\n' },
    ],
    [
      'in any task that the goal needs',
      'make test',
      { Makefile: 'test: unit\n\tnode good.js\nunit:\n\tnode bad.js\n' },
    ],
  ])('%s', async (_, command, files) => {
    const { lines, results, exitCode, output, runners } = await observeIn({ ...SCRIPTS, ...files }, command);
    expect(lines).toEqual([BAD, GOOD]);
    expect(results[0].message).toMatch(/lint: 3 errors$/);
    expect(output).toMatch(/lint: 3 errors\n[^]*all good/);
    expect(output).not.toMatch(/FAILED|fleet_/);
    expect(exitCode).toBeGreaterThan(0);
    expect(runners).toEqual([]);
  });
});

test('of scripts that run side by side, a failed one is told by its own output', async () => {
  const { results } = await observeIn(
    {
      ...withScripts({ a: 'node bad.js', b: 'node long.js' }),
      'bad.js': "console.error('\\x1b[31mno route for hunter2\\x1b[0m'); process.exitCode = 3;",
      'long.js': "console.log('all good\\n'.repeat(500));",
      // As pnpm does it.
      'pnpm.js': `const { scripts } = require('./package.json');
        const ends = Object.entries(scripts).map(([name, script]) => new Promise((end) => {
          const env = { ...process.env, npm_lifecycle_event: name, npm_lifecycle_script: script };
          const child = require('child_process').spawn('sh', ['-c', script], { env });
          let text = '';
          for (const pipe of [child.stdout, child.stderr]) pipe.on('data', (chunk) => (text += chunk));
          child.on('close', (code) => end(text, (process.exitCode ||= code)));
        }));
        Promise.all(ends).then((texts) => console.log(texts.join('')));`,
    },
    'node pnpm.js',
  );
  expect(results).toMatchObject([
    { name: 'node bad.js', status: 'failed', message: 'no route for [masked]' },
    { name: 'node long.js', status: 'passed' },
  ]);
});

test.for([
  ['sh all.sh', 'sh all.sh'],
  ['(node bad.js && node good.js)', '(node bad.js && node good.js)'],
  ['(cd . && node bad.js)', undefined],
])('%s cannot be split, and may have stopped in %s', async ([command, stoppedIn]) => {
  const files = { ...SCRIPTS, 'all.sh': 'set -e\nfor name in bad good\ndo\n  node $name.js\ndone\n' };
  expect(await observeIn(files, command)).toMatchObject({ exitCode: 3, stoppedIn });
});

test.for([
  ["for (const file of ['b', 'a'])\n  execSync(`node --test ${file}.test.js`);", 'node all.js'],
  ["execSync('node --test');", undefined],
])('a script that says %j may have stopped in %s', async ([code, stoppedIn]) => {
  const files = {
    ...SCRIPTS,
    'b.test.js': 'throw 1;',
    'all.js': `const { execSync } = require('child_process');\n${code}`,
  };
  expect(await observeIn(files, 'node all.js')).toMatchObject({ exitCode: 1, stoppedIn });
});

test('a failed test does not explain the exit status of what follows a semicolon', async () => {
  const { lines } = await observeIn({ ...SCRIPTS, 'b.test.js': 'throw 1;' }, 'node --test; node bad.js');
  expect(lines).toContain('failed | step | node --test; node bad.js');
});

describe('nothing runs after', () => {
  test.each([
    ['a failed cd', 'cd missing && node good.js', {}],
    ['a failed source', '. ./missing.sh && node good.js', {}],
    ['a failed condition', '[ -n "$UNSET_NAME" ] && node good.js', {}],
    ['a missing program', 'no-such-program && node good.js', {}],
    ['a guard in an inner script', 'npm run a && node good.js', withScripts({ a: 'test -d missing' })],
    ['a guard in pretest', 'npm test', withScripts({ pretest: 'cd missing && true', test: 'node good.js' })],
    ['a guard in a recipe', 'make test', { Makefile: 'test:\n\ttest -d missing\n\tnode good.js\n' }],
    ['a failure, if it would publish', 'node bad.js && true && node good.js publish', {}],
    [
      'a failed pretest, if it would publish',
      'npm test && node good.js deploy',
      withScripts({ pretest: 'node bad.js', test: 'true' }),
    ],
  ])('%s', async (_, command, files) => {
    const { output, exitCode, results } = await observeIn({ ...SCRIPTS, ...files }, command);
    expect(output).not.toContain('all good');
    expect(exitCode).toBeGreaterThan(0);
    expect(results).toContainEqual(expect.objectContaining({ status: 'failed' }));
  });
});

test.each([
  ['echo "a && b" && echo $(true && echo c) \'&&\'', ['echo "a && b"', "echo $(true && echo c) '&&'"], 'a && b\nc &&'],
  ['false && echo a || echo b', ['false && echo a || echo b'], 'b'],
  ['if true && true; then echo a; fi', ['if true && true; then echo a; fi'], 'a'],
  ['export A=1 && cd . &&\n echo $A 2>&1 | cat', ['export A=1', 'cd .', 'echo $A 2>&1 | cat'], '1'],
  ['echo a && echo a # && b', ['echo a && echo a # && b'], 'a\na'],
  ['echo a && echo a && exit 0', ['echo a', 'echo a (2)', 'exit 0'], 'a\na'],
  ['echo "NODE_OPTIONS=a NODE_OPTIONS=b"', ['echo "NODE_OPTIONS=a NODE_OPTIONS=b"'], 'NODE_OPTIONS=a NODE_OPTIONS=b'],
])('%j keeps its meaning', async (command, names, printed) => {
  const { results, output } = await observeIn({}, command);
  expect(results).toEqual(names.map((name) => ({ kind: 'step', name, status: 'passed' })));
  expect(output.trim()).toBe(printed);
});

test("a package's step is named with its folder", async () => {
  const { 'package.json': manifest } = withScripts({ test: 'node ../good.js' });
  const files = {
    ...SCRIPTS,
    'package.json': '{ "workspaces": ["a", "b"] }',
    'a/package.json': manifest,
    'b/package.json': manifest,
  };
  const { lines } = await observeIn(files, 'npm test --workspaces');
  expect(lines).toEqual(['passed | step | a: node ../good.js', 'passed | step | b: node ../good.js']);
});

test('a step that hangs is unfinished, and those after it are skipped', async () => {
  const { lines } = await observeIn(
    { ...SCRIPTS, 'hang.sh': 'touch hanging; sleep 100' },
    'node bad.js && sh hang.sh && node good.js',
  );
  expect(lines).toEqual([BAD, 'skipped | step | node good.js', 'unfinished | step | sh hang.sh']);
});

test.each([
  ['its own shell and flags', 'SHELL := bash\n.SHELLFLAGS := -o pipefail -c\ntest:\n\tfalse | true\n', 2],
  ['a line that may fail', 'test:\n\t-node bad.js\n\tnode good.js\n', 0],
  ['one shell for a recipe', '.ONESHELL:\ntest:\n\tA=1\n\ttest "$$A" = 1\n', 0],
  ['its own name', 'NAME := $(firstword $(MAKEFILE_LIST))\ntest:\n\ttest $(NAME) = Makefile\n', 0],
])('a makefile keeps %s', async (_, Makefile, exitCode) => {
  expect(await observeIn({ ...SCRIPTS, Makefile }, 'make test')).toMatchObject({ exitCode });
});

test('a runner reports under a tool that replaces NODE_OPTIONS', async () => {
  const launch = `const env = { ...process.env, NODE_OPTIONS: '--no-warnings' };
    require('child_process').spawn('node', ['--test'], { env, stdio: 'inherit' });`;
  const { lines } = await observeIn({ ...SCRIPTS, 'launch.js': launch }, 'node launch.js');
  expect(lines).toEqual(['passed | test | a.test.js | adds']);
});

test.each([
  ['process.exit', 'process.exit(0);', [2, 1]],
  ['process.reallyExit', 'process.reallyExit(0);', [2, 1]],
  ['a swallowed error', "process.on('uncaughtException', () => {}); throw new Error('Wrong');", [2, 1]],
  [
    'an error whose exit code is reset',
    "process.on('exit', () => (process.exitCode = 0)); throw new Error('Wrong');",
    [2, 1],
  ],
  ['nothing', '', undefined],
])('a plain script says where it was ended by %s', async (_, body, lines) => {
  const files = {
    '源 码/shop.js': `exports.total = () => {\n${body}\n};`,
    'repro.js': "require('./源 码/shop').total();",
  };
  const { results } = await observeIn(files, 'node repro.js');
  const endedBy = lines && [
    { file: '源 码/shop.js', line: lines[0] },
    { file: 'repro.js', line: lines[1] },
  ];
  expect(results).toEqual([{ kind: 'step', name: 'node repro.js', status: 'passed', endedBy }]);
});

test.each([
  ['npx vitest run test/a.test.ts -t "adds up"', ['test/a.test.ts']],
  ["npm test -- a.test.js 'b c.test.js'", ['a.test.js', 'b c.test.js']],
  ['python -m pytest tests/test_a.py::test_b -q', ['tests/test_a.py']],
  ['node --test a.test.js', ['a.test.js']],
  ['npm test', undefined],
  ['npx jest cart', undefined],
  ['npx jest --config other.js a.test.js', undefined],
  ['npx jest a.test.js && echo', undefined],
  ['node repro.js', undefined],
])('the files that %s selects', (command, files) => {
  expect(selectionIn(command)?.files).toEqual(files);
});

test('a script that Bun runs is split too', async () => {
  // What Bun does with a script: it names it in the environment, and looks for Bash on the PATH.
  const bin = tempFolder({ bun: '#!/bin/sh\nnpm_lifecycle_script=$1 exec bash -c "$1"\n' });
  chmodSync(join(bin, 'bun'), 0o755);
  vi.stubEnv('PATH', `${bin}:${process.env.PATH}`);
  onTestFinished(() => vi.unstubAllEnvs());
  const { lines } = await observeIn({}, `bun 'false && bash -c true'`);
  expect(lines).toEqual(['failed | step | false', 'passed | step | bash -c true']);
});
