import * as z from 'zod';
import { posix } from 'node:path';
import { isTestFile } from '../../runners/test-files';
import { checkSchema } from '../../schemas/proof';
import type { ChangedFile } from '../change/change';
import { isTestData } from '../change/test-marks';
import { isBuild } from '../verdict/builds';
import { allowed } from './allowed';
import { gates } from './gates';
import { sameCommand, type Planning } from './stage';
import { suites } from './suites';
import { tests } from './tests';

/** In the order that they run. */
const STAGES = [tests, gates, suites, allowed];

export const scheduledSchema = checkSchema.extend({
  isLate: z.boolean(),
  /** Though it is late, it runs at once if no check before it has shown the bug. */
  mayHoldProof: z.boolean().optional(),
  otherwise: checkSchema.optional(),
});
type Scheduled = z.infer<typeof scheduledSchema>;

/** Every stage's checks, but none that an earlier one has already run whole. */
export async function planChecks(planning: Planning): Promise<Scheduled[]> {
  const needsSuites = planning.files.some(supportsTests);
  const planned: Scheduled[] = [];
  for (const stage of STAGES) {
    // Tests that turn out to use a build have to run once more after it. Runs that have been made are not made again.
    const repeats = stage === suites && planned.some(isBuild) && planning.files.some((file) => file.builtInto.length);
    const done = repeats ? planned.length : 0;
    for (const check of await stage.plan(planning, planned))
      if (!planned.slice(done).some((earlier) => !earlier.only && sameCommand(earlier, check)))
        planned.push({ ...check, isLate: stage.isLate, mayHoldProof: needsSuites && check.source !== 'gate' });
  }
  return planned;
}

/** Data or a helper. Which tests it bears on, only a whole suite can tell. */
const supportsTests = ({ role, path, result, addedTests }: ChangedFile): boolean =>
  role === 'test' && !!result && (isTestData(path) || !(addedTests.length || isTestFile(posix.basename(path))));
