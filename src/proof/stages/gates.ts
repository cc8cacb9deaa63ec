import { gateCommands } from '../../runners/gates';
import { pathsOf, type Stage } from './stage';

/** The project's type check, linter and build. */
export const gates: Stage = {
  isLate: true,
  plan: async (planning) =>
    (await gateCommands(planning.project, pathsOf(planning))).map((gate) => ({ ...gate, source: 'gate' })),
};
