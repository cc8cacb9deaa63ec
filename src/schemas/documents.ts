// What the brain delivers and what Fleet finds, as they are logged and shown.
import * as z from 'zod';
import { tierSchema, modelInfoSchema } from './model';
import type { Place } from './place';
import { verdictSchema } from './proof';
import { selectedSchema } from './results';
import { commandSchema } from './task';

export const placeSchema: z.ZodType<Place> = z.object({
  file: z.string(),
  from: z.number().optional(),
  to: z.number().optional(),
});

const plannedChangeSchema = z.object({
  place: placeSchema,
  /** The files that the place stands for, when it is a pattern. */
  matches: z.array(z.string()).optional(),
  what: z.string(),
  why: z.string(),
});
export type PlannedChange = z.infer<typeof plannedChangeSchema>;

export const targetsOf = ({ place, matches = [place.file] }: PlannedChange): string[] => matches;

const assignmentSchema = z.object({
  tier: tierSchema,
  changes: z.array(plannedChangeSchema),
  /** The indexes of the assignments that must finish first. */
  after: z.array(z.number()),
});
export type Assignment = z.infer<typeof assignmentSchema>;

export const filesOf = ({ changes }: Assignment): string[] => [...new Set(changes.flatMap(targetsOf))];

const checkSchema = commandSchema.extend({
  /** Text in its output that shows the bug. */
  failsWith: z.string().optional(),
});

/** The part that a fix spec and an architecture brief share: who changes what, and how it is judged. */
const workSchema = z.object({
  /** The brain's own edits. With no assignments, no crew was needed. */
  edits: z.array(z.object({ place: placeSchema, why: z.string() })),
  assignments: z.array(assignmentSchema),
  /** The project's tests that show the bug. Those that the change adds need no naming. */
  tests: z.array(selectedSchema).default([]),
  /** What must be true once the bug is fixed, a line each, for a worker to write as tests. */
  cases: z.array(z.string()).default([]),
  /** Commands of the brain's own, for what no test shows. */
  checks: z.array(checkSchema),
  /** The acceptance criterion that only a person can judge. */
  behaviour: z.string().optional(),
});
export type Work = z.infer<typeof workSchema>;

/** Work that has been accepted from the brain, and whose crew is cleared to start. */
export const orderSchema = z.object({
  kind: z.literal('order'),
  work: workSchema,
  /** Each assignment's model. */
  models: z.array(modelInfoSchema),
  /** The brain's words that every worker starts with (R10, R14). */
  background: z.string(),
  /** Patterns of files that no worker may change. */
  frozen: z.array(z.string()),
});
export type Order = z.infer<typeof orderSchema>;

export const specSchema = workSchema.extend({
  cause: z.string(),
  chain: z.array(z.object({ place: placeSchema, text: z.string() })),
});
export type Spec = z.infer<typeof specSchema>;

export const briefSchema = workSchema.extend({
  decisions: z.array(z.string()),
  modules: z.array(z.string()),
  contracts: z.array(z.string()),
  flow: z.string(),
  constraints: z.array(z.string()),
  /** Patterns of files that no worker may change. */
  frozen: z.array(z.string()),
});
export type Brief = z.infer<typeof briefSchema>;

export const planSchema = z.object({
  background: z.string(),
  parts: z.array(z.object({ read: z.array(z.string()), question: z.string(), form: z.string(), tier: tierSchema })),
});
export type Plan = z.infer<typeof planSchema>;

export const reviewSchema = z.object({
  note: z.string(),
  corrections: z.array(z.object({ worker: z.string(), text: z.string() })),
  /** Advisor's verdict on each decision and constraint. */
  verdicts: z.array(z.object({ item: z.string(), holds: z.boolean(), note: z.string().optional() })),
});
export type Review = z.infer<typeof reviewSchema>;

/** What Fleet puts before a quotation in a worker's findings that is not in its source. */
export const NOT_FOUND = '[quotation not found]';

export const outcomeSchema = z.enum([
  ...verdictSchema.options,
  'reported',
  'partlyRead',
  'unchanged',
  'answered',
  'handedOver',
  'contextFull',
  'stopped',
  'failed',
]);
export type Outcome = z.infer<typeof outcomeSchema>;

/** The round was cut short, so what it delivered is not whole. */
export const endedEarly = (outcome: string): boolean => ['stopped', 'failed', 'contextFull'].includes(outcome);

export const isReported = (outcome = 'reported'): boolean => outcome === 'reported' || outcome === 'partlyRead';

/** The brain's last words in an Orchestrator's round, once Fleet has checked them. */
export const reportSchema = z.object({
  /** Markdown, with sources as links to `path#Lline` relative to the project. */
  text: z.string(),
  /** How the round ends. Unless that `isReported`, these words are a reply and no document. */
  outcome: outcomeSchema.optional(),
  cause: z.string().optional(),
});
export type Report = z.infer<typeof reportSchema>;
