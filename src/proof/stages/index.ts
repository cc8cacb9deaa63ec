import { allowed } from './allowed';
import { gates } from './gates';
import { sameCommand, type Planning, type PlannedCheck } from './stage';
import { suites } from './suites';
import { tests } from './tests';

/** In the order that they run. */
const STAGES = [tests, gates, suites, allowed];

/** Every stage's checks, but none that an earlier one has already run whole. */
export async function planChecks(planning: Planning): Promise<(PlannedCheck & { isLate: boolean })[]> {
  const planned: (PlannedCheck & { isLate: boolean })[] = [];
  for (const stage of STAGES) {
    for (const check of await stage.plan(planning, planned))
      if (!planned.some((earlier) => !earlier.only && sameCommand(earlier, check)))
        planned.push({ ...check, isLate: stage.isLate });
  }
  return planned;
}
