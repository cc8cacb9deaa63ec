// What Fleet saw of a change, and what it concludes.
import * as z from 'zod';
import { needSchema } from './access';
import { selectedSchema } from './results';
import { measureSchema } from './sights';
import { commandSchema } from './task';

export const verdictSchema = z.enum(['proven', 'checksPass', 'checksFail', 'unchecked']);
export type Verdict = z.infer<typeof verdictSchema>;

export const checkSchema = commandSchema.extend({
  /** Whose it is: the user's, which has to get better; the project's tests; the brain's own; or a gate such as a linter. */
  source: z.enum(['user', 'project', 'brain', 'gate']).default('brain'),
  /** The tests that it is narrowed to. */
  only: z.array(selectedSchema).optional(),
  /** Text in its output that shows the bug. */
  failsWith: z.string().optional(),
});
export type Check = z.infer<typeof checkSchema>;

/** How often a check ran on one side, and how often what it is about failed. `output` names a blob. */
const trialSchema = z.object({
  runs: z.number(),
  failures: z.number(),
  started: z.boolean(),
  output: z.string(),
  /** It failed by not coming to its end. */
  isUnfinished: z.boolean().optional(),
  /** The HTTP status with which the project's server answered. */
  status: z.string().optional(),
});
export type Trial = z.infer<typeof trialSchema>;

/** What paired runs showed: each side's median, and the median, least and greatest of the pairs' ratios. */
const gainSchema = z.object({
  measure: measureSchema,
  pairs: z.number(),
  before: z.number(),
  after: z.number(),
  ratio: z.number(),
  low: z.number(),
  high: z.number(),
  isBeyondNoise: z.boolean(),
  /** What it printed, apart from timings. A test runner's results are compared as tests. */
  results: z.enum(['same', 'different', 'ends', 'none', 'tests']),
});
export type Gain = z.infer<typeof gainSchema>;

/** Why a check has not run. A `waiting` one is still to come. */
const unrunSchema = z.enum(['waiting', 'notAllowed', 'skipped']);
export type Unrun = z.infer<typeof unrunSchema>;

const checkResultSchema = checkSchema.extend({
  verdict: verdictSchema,
  unrun: unrunSchema.optional(),
  before: trialSchema.optional(),
  after: trialSchema.optional(),
  gain: gainSchema.optional(),
  /** No runner reported, so the exit status is all that Fleet saw. */
  byExitStatus: z.boolean().optional(),
  /** The sandbox kept some or all of it from running. */
  isBlocked: z.boolean().optional(),
  /** How many tests passed with the change. */
  passed: z.number().default(0),
  /** A part of it that only has an exit status passed. It may be a runner that Fleet does not know. */
  hasPassingStep: z.boolean().optional(),
  /** What failed in the reported way, and now passes. */
  fixed: z.array(z.string()).default([]),
  /** What the change broke or added and does not pass, and what the user reported and still fails. */
  newFailures: z.array(z.string()),
  /** What failed before and still does. */
  oldFailures: z.array(z.string()),
});
export type CheckResult = z.infer<typeof checkResultSchema>;

/** Whether a new test would be seen by this check. One that fails before any test has passed would hide it. */
export const canShowTests = ({ after, passed, hasPassingStep, oldFailures, isBlocked }: CheckResult): boolean =>
  !!after?.started && (passed > 0 || !!hasPassingStep || (!oldFailures.length && !isBlocked));

export const flagSchema = z.object({
  kind: z.enum([
    'passesByTestEdit',
    'generated',
    'endedEarly',
    'knowsTests',
    'assertionSkipped',
    'stoppedEarly',
    'blocked',
    'partlyBlocked',
    'mayBeBlocked',
    'undecided',
    'testChanged',
    'testNotRun',
    'configChanged',
    'notLoaded',
    'oldBuild',
    'importsDeleted',
    'tooRare',
    'noGain',
    'droppedOut',
    'turnedAway',
    'errorHidden',
    'resultsDiffer',
    'neverFailed',
    'failedOtherwise',
    'noTest',
    'couldNotRun',
    'couldNotLoad',
    'failsDifferently',
    'testEdited',
    'unexercised',
    'oldFailures',
  ]),
  /** The file, the test or the command concerned. */
  subject: z.string(),
  /** What the sandbox refused it. */
  needs: z.array(needSchema).optional(),
});
export type Flag = z.infer<typeof flagSchema>;

export const proofSchema = z.object({
  verdict: verdictSchema,
  checks: z.array(checkResultSchema),
  flags: z.array(flagSchema),
  /** The brain could do something about it. Failures that are the same on both sides never call for that. */
  needsBrain: z.boolean(),
  /** The content that was checked: each changed file's blob, or null for a deleted one. */
  covers: z.record(z.string(), z.string().nullable()),
  /** A digest of the project's other code and settings, as they were then. */
  rest: z.string().optional(),
  /** How the checks were confined, where any ran. */
  sandbox: z.enum(['on', 'withNetwork', 'off']).optional(),
});
export type Proof = z.infer<typeof proofSchema>;
