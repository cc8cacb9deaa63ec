import * as z from 'zod';
import { Refusal } from '../refusal';
import type { Thread } from '../runs/thread';
import type { ToolDefinition } from '../schemas/model';

export interface Caller {
  agent: string;
  /** The call's own steps. */
  thread: Thread;
}

/** Text goes back to the model. A delivery ends its turn. */
export type ToolResult<Delivery> = string | { delivered: Delivery };

export interface Tool<Delivery = never> {
  name: string;
  /** It changes nothing, so it is worth doing even after another call in the same reply has failed. */
  onlyLooks?: boolean;
  /** What it can deliver, for reading that back from the log. */
  delivery: z.ZodType<Delivery>;
  define(): ToolDefinition;
  /** A `Refusal` goes back to the model as the call's error. */
  execute(input: unknown, caller: Caller): Promise<ToolResult<Delivery>>;
}

export function tool<Schema extends z.ZodType, Delivery = never>(
  name: string,
  description: string,
  schema: Schema,
  execute: (input: z.output<Schema>, caller: Caller) => Promise<ToolResult<NoInfer<Delivery>>>,
  delivery: z.ZodType<Delivery> = z.never(),
): Tool<Delivery> {
  return {
    name,
    delivery,
    define: () => ({ name, description, inputSchema: toJsonSchema(schema) }),
    async execute(input, caller) {
      const parsed = schema.safeParse(input);
      if (!parsed.success) throw new Refusal(z.prettifyError(parsed.error));
      return execute(parsed.data, caller);
    },
  };
}

/** Every request pays for the schema, so what a rare error message can say instead is left out. */
const UNSAID = [
  'additionalProperties',
  'default',
  'minimum',
  'maximum',
  'minItems',
  'maxItems',
  'minLength',
  'maxLength',
];

function toJsonSchema(schema: z.ZodType): Record<string, unknown> {
  const json = z.toJSONSchema(schema, {
    io: 'input',
    override: ({ jsonSchema }) => UNSAID.forEach((keyword) => delete jsonSchema[keyword]),
  });
  return JSON.parse(JSON.stringify({ ...json, $schema: undefined })) as Record<string, unknown>;
}
