import { expect, test } from 'vitest';
import { pathsIn, startSameRunner } from '../../src/runners/command-line';

test.for([
  ['node check.js', 'app/check.js'],
  ['node "my checks/total.js" --fast', 'app/my checks/total.js'],
  ["python '检查 一.py'", 'app/检查 一.py'],
  ['node my\\ checks/total.js', 'app/my checks/total.js'],
  ['tool --script=./check.js', 'app/check.js'],
  ['sh -c "node ../check.js && true"', 'check.js'],
])('%s names %s', ([command, path]) => expect(pathsIn({ command, cwd: 'app' })).toContain(path));

test.for([
  ['pytest --strict-markers', 'python3 -m pytest', true],
  ['npm test', 'pnpm test', true],
  ['make test', 'python3 -m pytest', false],
] as const)('%s and %s start the same runner: %s', ([one, other, expected]) => {
  expect(startSameRunner(one, other)).toBe(expected);
});
