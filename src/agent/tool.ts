import * as z from 'zod';
import { Refusal } from '../refusal';
import type { Thread } from '../runs/thread';
import type { ToolDefinition } from '../schemas/model';
import { parseMended } from './mend-input';
import { toJsonSchema } from './tool-schema';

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
  /** `isTerse` is for a model whose tokens are dear, and which can follow a shape given in words. */
  define(isTerse?: boolean): ToolDefinition;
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
    define: (isTerse) => ({ name, description, inputSchema: toJsonSchema(schema, isTerse) }),
    async execute(input, caller) {
      const parsed = parseMended(schema, input);
      if (!parsed.success) throw new Refusal(z.prettifyError(parsed.error));
      return execute(parsed.data, caller);
    },
  };
}
