import { expect, test } from 'vitest';
import { reproducingCommand } from '../../src/brain/reproducing-command';
import { openProject, tempFolder } from '../support/folders';

test.for([
  ['`./run --all` crashes.', './run --all'],
  ['The path `./a:b/c` is escaped.', undefined],
  ['`./cart.js` is slow under `node main.js`.', 'node main.js'],
])('in %j, the command is %s', async ([problem, expected]) => {
  const project = await openProject(tempFolder({ run: '', 'cart.js': '' }));
  expect((await reproducingCommand({ mode: 'fix', problem }, project, () => true))?.command).toBe(expected);
});
