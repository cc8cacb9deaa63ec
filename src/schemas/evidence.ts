import * as z from 'zod';
import { sightSchema } from './sights';

const place = z.object({ file: z.string(), line: z.number() });
const range = z.object({ file: z.string(), startLine: z.number(), endLine: z.number() });

export const evidenceSchema = z.object({
  /** The project's places that the trace names. */
  frames: z.array(place),
  /** The innermost of them in the root error. */
  origin: place.nullable(),
  /** Code that the brain gets in full, in rank order. */
  excerpts: z.array(range),
  /** Functions that it gets by name only, in rank order. */
  index: z.array(range.extend({ name: z.string() })),
  /** The evidence exactly as the brain receives it. */
  text: z.string(),
  /** The titles of the failing tests that the user's words or trace fit best. */
  meant: z.array(z.string()).optional(),
  /** The files in which the failure ran a function, where that was recorded. */
  ran: z.array(z.string()).optional(),
  sights: z.array(sightSchema).optional(),
});
export type Evidence = z.infer<typeof evidenceSchema>;
