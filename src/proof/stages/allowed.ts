import { launchIn } from '../../runners/command-line';
import { roleOfCommand } from '../../runners/command-role';
import { foldersAbove } from '../../runners/folders';
import { ruleFor } from '../../runners/permission';
import { scriptsIn, stepsOf } from '../../runners/script-steps';
import { testCommand } from '../../runners/test-command';
import type { Check } from '../../schemas/proof';
import type { Stage } from './stage';

/** A script allows a check in order to have it run, though Fleet would not have found it. */
export const allowed: Stage = {
  isLate: true,
  async plan({ listed, project, isAllowed }, earlier) {
    if (!listed.length) return [];
    const [top] = await foldersAbove(project, project.roots[0]!, '');
    const scripts = await scriptsIn(top!);
    const topSuite = await testCommand(project, undefined, isAllowed);
    const planned = earlier
      .filter(({ command, cwd, only }) => !cwd && !only && isAllowed(command))
      .map(({ command }) => stepsOf(command, scripts));

    return listed.flatMap((command): Check[] => {
      const steps = stepsOf(command, scripts);
      const isBareRunner = ruleFor(command).anySelector && ruleFor(command).command === command;
      // The top's own script may do more than the one of that name in a package.
      const isTopScript = command === topSuite?.command && steps.join() !== command;
      const isCovered =
        earlier.some((check) => check.command === command && !(check.cwd && isTopScript)) ||
        planned.some((other) => other.join() === steps.join()) ||
        (isBareRunner && steps.every((runner) => planned.flat().some((step) => runsWhole(step, runner))));
      const role = isCovered ? undefined : roleOfCommand(command, scripts);
      return role ? [{ command, source: role === 'tests' ? 'project' : 'gate' }] : [];
    });
  },
};

/** The step starts this runner with the project's own flags, and chooses no tests. */
const runsWhole = (step: string, runner: string): boolean =>
  runner.split(' ').every((word) => step.split(' ').includes(word)) && !launchIn(step)?.operands.length;
