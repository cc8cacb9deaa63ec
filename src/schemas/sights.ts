// What Fleet saw of the running program, beyond its output.
import * as z from 'zod';
import { variants } from './variants';

const sight = variants('kind', {});

/** A line, and the function that holds it. */
const spotSchema = z.object({ file: z.string(), line: z.number(), name: z.string() });
export type Spot = z.infer<typeof spotSchema>;

/** Innermost first. `count` threads have it. */
const stackSchema = z.object({
  note: z.string().optional(),
  count: z.number(),
  frames: z.array(spotSchema.extend({ values: z.array(z.string()) })),
});
export type Stack = z.infer<typeof stackSchema>;

/** In seconds, or in bytes. */
export const measureSchema = z.enum(['time', 'memory']);
export type Measure = z.infer<typeof measureSchema>;

const groupSchema = z.object({
  title: z.string(),
  count: z.number(),
  example: z.string(),
  /** Where its errors arose, the example's first. */
  places: z.array(z.object({ file: z.string(), line: z.number() })),
});
export type Group = z.infer<typeof groupSchema>;

export const sightSchema = z.discriminatedUnion('kind', [
  /** Largest first. `others` are in groups too many to list, and `isCut` means that the output was too long to read whole. */
  sight('groups', { groups: z.array(groupSchema), others: z.number(), isCut: z.boolean() }),
  sight('hang', { seconds: z.number(), stacks: z.array(stackSchema) }),
  /** A fatal signal or a panic, with the backtrace that the program did not print. */
  sight('crash', { stacks: z.array(stackSchema) }),
  /** The values in an error's frames. */
  sight('thrown', { stacks: z.array(stackSchema) }),
  /** Hottest first. A function's `share` of the profile includes what it calls, and `own` only the libraries among that. */
  sight('profile', {
    measure: measureSchema,
    total: z.number(),
    functions: z.array(spotSchema.extend({ share: z.number(), own: z.number() })),
  }),
  sight('bisection', {
    good: z.string(),
    /** `found` may leave several commits, oldest first, where the check could not run on them. */
    outcome: z.enum(['found', 'uncommitted', 'failsThereToo']),
    commits: z.array(z.object({ hash: z.string(), date: z.string(), subject: z.string() })),
    runs: z.number(),
    skipped: z.number(),
    /** What they changed in each function that is still there. */
    changes: z.array(spotSchema.extend({ diff: z.string() })),
  }),
]);
export type Sight = z.infer<typeof sightSchema>;
export type SightOf<Kind extends Sight['kind']> = Extract<Sight, { kind: Kind }>;

export const sightOf = <Kind extends Sight['kind']>(kind: Kind, sights: Sight[] = []): SightOf<Kind> | undefined =>
  sights.find((each): each is SightOf<Kind> => each.kind === kind);

export const countOf = ({ groups, others }: SightOf<'groups'>): number =>
  groups.reduce((sum, { count }) => sum + count, others);
