import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { quoteArgument } from '../../src/project/commands/shell';
import { isAllowed, ruleFor } from '../../src/runners/permission';

const allows = (first, second) => isAllowed(second, [ruleFor(first)]);

it.each([
  ['npm test', 'npm  test -- test/a.test.ts -t "adds two"'],
  ['npx vitest run test/a.test.ts', "npx vitest run 'test/购物 车.test.ts' --testNamePattern='^a (b|c)$'"],
  ['node --test', 'node --test --test-name-pattern "issue #4" test/a.js'],
  ['python -m pytest -q', "python -m pytest 'tests/a.py::test_b[1-2]' -k 'not slow' -xq"],
  ['python3 -m unittest', 'python3 -m unittest -v tests.test_cart.CartTest'],
  ['mvn -q test', 'mvn -q test -pl core -Dtest=CartTest#adds'],
  ['go test ./...', 'go test ./cart -run TestAdd'],
  ['cargo test', 'cargo test cart::adds -- --exact'],
  ['make check', `make  'check'`],
  ['make && ./check >log', 'make && ./check >log'],
])('allowing %s allows %s', (first, second) => expect(allows(first, second)).toBe(true));

it.each([
  ...['; id', ' && id', ' | sh', ' &', ' >a', ' <a', '\nid', '\rid', ' $(id)', ' `id`', ' "$(id)"', ' $HOME', ' # x'],
  ...[' *', ' {a,--config=b}', ' ~/a', ` 'a`, ' a\\\nid', ` "a\\"'" ; id ; "'"`, ' a#; id', ` $'\\x2d-config=a'`],
  ...[' /tmp/a.js', ' ../a.js', ' a/../../b', ' C:/a.js', " '..\\a'", ' @args', ' file:///a.js', " '{..,a}/b'"],
  ...[' --config a.js', ' -r ./a', ' --outputFile=a', ' -u', ' -t', ' -t --config=a', ' -- --require=a', 'x', ' init'],
])('allowing a runner does not allow it with %j appended', (extra) => {
  for (const runner of ['npx vitest', 'npx mocha']) expect(allows(runner, runner + extra)).toBe(false);
});

it.each([
  ['npm test', 'npm test --script-shell=./a'],
  ['npm test', 'npm run build'],
  ['npm test', 'NODE_OPTIONS=--require=./a npm test'],
  ['pytest', 'pytest -p plugin'],
  ['pytest', 'pytest --basetemp=src'],
  ['python -m unittest', 'python -m unittest os.abort'],
  ['mvn test', 'mvn test deploy'],
  ['go test', 'go test -exec ./a'],
  ['go test', 'go test example.com/other'],
  ['make check', 'make check install'],
  ['make && ./check', 'make  && ./check'],
  ['npx jest --config a.js', 'npx jest --config b.js'],
  ['npx jest --config a.js', 'npx jest'],
  ['', 'id'],
])('allowing %s does not allow %s', (first, second) => expect(allows(first, second)).toBe(false));

it('stores the runner alone, or else the very command', () => {
  expect(ruleFor('npx vitest run a.test.ts -t b')).toEqual({ command: 'npx vitest run', anySelector: true });
  expect(ruleFor('npm test && ls')).toEqual({ command: 'npm test && ls', anySelector: false });
  expect(isAllowed('rm a', [{ command: 'rm', anySelector: true }])).toBe(false);
  expect(isAllowed('npm test a', [{ command: 'npm test', anySelector: false }])).toBe(false);
});

describe('any text', () => {
  const pieces = [...` '"\\$\`#;&|*?~!(){}[]<>=é中a-`, 'npm test ', 'pytest '];
  const text = fc.string({ unit: fc.constantFrom(...pieces) });

  it('is allowed by its own rule', () => {
    fc.assert(
      fc.property(text, (command) => allows(command, command)),
      { seed: 1, numRuns: 2000 },
    );
  });

  it('is one argument once quoted', () => {
    const words = [...fc.sample(text, { seed: 1, numRuns: 500 }), 'two\nlines'];
    const printed = execFileSync('sh', ['-c', `printf '%s\\0' ${words.map(quoteArgument).join(' ')}`]);
    expect(String(printed).split('\0').slice(0, -1)).toEqual(words);
  });

  it('can name a test once quoted', () => {
    const isSelectable = (name) => allows('pytest', `pytest -k ${quoteArgument(`a${name}`)}`);
    fc.assert(fc.property(text, isSelectable), { seed: 1, numRuns: 2000 });
  });
});
