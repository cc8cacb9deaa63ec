import * as z from 'zod';
import { needSchema, obstacleSchema } from './access';
import { modelInfoSchema, failureKindSchema } from './model';
import { modeSchema } from './task';
import { variants } from './variants';

const question = variants('kind', {});

const estimateSchema = z.object({ lowUsd: z.number(), highUsd: z.number() });
export type Estimate = z.infer<typeof estimateSchema>;

/** Everything that a run can need from the user. `wording/questions.ts` words each one and names its choices. */
export const questionSchema = z.discriminatedUnion('kind', [
  question('command', {
    command: z.string(),
    cwd: z.string().optional(),
    purpose: z.enum(['reproduce', 'serve', 'baseline', 'check', 'suite', 'gate', 'agent', 'interrupted']),
    /** Throw-away edits that the command will see, as a diff. */
    experiment: z.string().optional(),
    isSandboxed: z.boolean().optional(),
  }),
  question('noSandbox', { obstacle: obstacleSchema }),
  question('access', { command: z.string(), needs: z.array(needSchema) }),
  question('moreTime', { command: z.string(), seconds: z.number() }),
  question('stuck', { command: z.string(), seconds: z.number() }),
  question('largeCopy', { files: z.number(), bytes: z.number() }),
  question('brain', { text: z.string() }),
  question('crew', {
    /** How many workers the run has had before these. */
    earlier: z.number(),
    workers: z.array(z.object({ model: z.string(), task: z.string(), estimate: estimateSchema.optional() })),
    /** What going ahead raises the budget to, when the estimate passes what is left. */
    budgetUsd: z.number().optional(),
  }),
  question('budget', {
    spentUsd: z.number(),
    /** The budget that Fleet suggests. The answer's text may name another. */
    budgetUsd: z.number(),
    /** What the next request could cost with its shortest and its longest reply, and the least budget that sends it. */
    next: estimateSchema.extend({ leastBudgetUsd: z.number() }).optional(),
  }),
  question('unpriced', { requests: z.number(), tokens: z.number() }),
  question('retry', {
    cause: z.string(),
    failure: failureKindSchema,
    model: z.string().optional(),
    /** The run can go on without the workers whose requests fail. */
    isForWorkers: z.boolean().optional(),
  }),
  question('substitute', { missing: z.string(), model: modelInfoSchema }),
  question('strongerBrain', { current: z.string(), model: modelInfoSchema }),
  question('mode', { mode: modeSchema, why: z.string() }),
  question('alone', { why: z.string() }),
  question('amend', {}),
  question('page', { url: z.string() }),
  question('settingsFile', { path: z.string() }),
]);
export type Question = z.infer<typeof questionSchema>;

export const answerSchema = z.object({
  /** `within` is a yes that leaves the budget as it is. */
  choice: z.enum(['yes', 'always', 'within', 'smaller', 'skip', 'no']),
  /** The edited command, the reply to the brain, the amendment, the budget, or a model's id. */
  text: z.string().optional(),
});
export type Answer = z.infer<typeof answerSchema>;

export const agreed = ({ choice }: Answer): boolean => ['yes', 'always', 'within'].includes(choice);

/** Whether the text of an answer is the user's own words to the brain. */
export const takesWords = ({ kind }: Question): boolean => kind === 'brain' || kind === 'amend';
