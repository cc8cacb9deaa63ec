import { gates } from './gates';
import { sameCommand, type Planning, type PlannedCheck } from './stage';
import { suites } from './suites';
import { tests } from './tests';

/** In the order that they run. */
const STAGES = [tests, gates, suites];

/** Every stage's checks, but none that an earlier one has already run whole. */
export async function planChecks(planning: Planning): Promise<(PlannedCheck & { isLate: boolean })[]> {
  const planned = await Promise.all(
    STAGES.map(async (stage) => (await stage.plan(planning)).map((check) => ({ ...check, isLate: stage.isLate }))),
  );
  return planned
    .flat()
    .filter(
      (check, index, all) => !all.slice(0, index).some((earlier) => !earlier.only && sameCommand(earlier, check)),
    );
}
