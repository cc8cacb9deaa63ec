import { dependentSuites } from '../../runners/dependents';
import { asAllowed, pathsOf, suiteFor, reproduction, type Stage } from './stage';

/** Every test of the packages that hold the change or depend on it, and all of a reproducing command that was narrowed. */
export const suites: Stage = {
  isLate: true,
  async plan(planning) {
    const own = await Promise.all(pathsOf(planning).map((path) => suiteFor(planning, path)));
    const dependents = await dependentSuites(planning.project, pathsOf(planning));
    const checks = [reproduction(planning.state), ...own, ...dependents.map((suite) => asAllowed(planning, suite))];
    return checks.filter((check) => !!check);
  },
};
