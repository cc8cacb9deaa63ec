// Models and what passes to and from them, as a run stores it.
import * as z from 'zod';

const dollarsPerMillion = z.number().nonnegative();
const ratesSchema = z.object({
  input: dollarsPerMillion,
  output: dollarsPerMillion,
  cacheWrite: dollarsPerMillion.optional(),
  longCacheWrite: dollarsPerMillion.optional(),
  cacheRead: dollarsPerMillion.optional(),
});

export const priceSchema = ratesSchema.extend({
  /** Dearer rates for the whole request, once its prompt passes this many tokens. */
  above: ratesSchema.extend({ tokens: z.number() }).optional(),
});
export type Price = z.infer<typeof priceSchema>;

export const tierSchema = z.enum(['mechanical', 'routine', 'hard', 'own']);
export type Tier = z.infer<typeof tierSchema>;

export const modelInfoSchema = z.object({ id: z.string(), label: z.string(), price: priceSchema.optional() });
export type ModelInfo = z.infer<typeof modelInfoSchema>;

export const effortSchema = z.enum(['low', 'medium', 'high']);
export type Effort = z.infer<typeof effortSchema>;

export const imageSchema = z.object({
  mediaType: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
  base64: z.string(),
});
export type Image = z.infer<typeof imageSchema>;

const callSchema = z.object({
  type: z.literal('call'),
  id: z.string(),
  name: z.string(),
  /** Absent when what arrived was not whole JSON. */
  input: z.record(z.string(), z.unknown()).optional(),
});
export type Call = z.infer<typeof callSchema>;

export const replyBlockSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  callSchema,
  // A provider's own block, such as signed thinking, which must go back to it untouched. It is for the API that
  // wrote it, which is Anthropic's unless named.
  z.object({ type: z.literal('opaque'), api: z.string().optional(), block: z.unknown() }),
]);
export type ReplyBlock = z.infer<typeof replyBlockSchema>;

export const toolDefinitionSchema = z.object({
  name: z.string(),
  description: z.string(),
  inputSchema: z.record(z.string(), z.unknown()),
});
export type ToolDefinition = z.infer<typeof toolDefinitionSchema>;

/** Tokens by how they are billed. No token is in two counts. */
export const usageSchema = z.object({
  input: z.number(),
  cacheWrite: z.number(),
  longCacheWrite: z.number(),
  cacheRead: z.number(),
  output: z.number(),
});
export type Usage = z.infer<typeof usageSchema>;

export const failureKindSchema = z.enum(['transient', 'key', 'missingModel', 'contextFull', 'other']);
export type FailureKind = z.infer<typeof failureKindSchema>;
