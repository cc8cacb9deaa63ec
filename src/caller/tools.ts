// The tools that a calling agent carries. Those of the brain and the workers are the very ones that any model gets.
import * as z from 'zod';
import type { Tool } from '../agent/tool';
import { toJsonSchema } from '../agent/tool-schema';
import { reviewTool } from '../brain/review';
import { specTool } from '../brain/spec';
import { builder } from '../crew/builder';
import { tester } from '../crew/tester';
import type { ToolDefinition } from '../schemas/model';

export const diagnoseInput = z.object({
  problem: z.string().describe("The user's words, and any error in full"),
  check: z.string().optional().describe('A command known to fail because of it'),
  followUp: z.boolean().optional().describe('Goes on with the last run. If that was not yours, then call brief'),
});

/** A caller lists the tools before there is a run, and a tool needs its run only to be executed. */
const NO_RUN = {} as never;

export const define = (name: string, description: string, input: z.ZodType = z.object({})): ToolDefinition => ({
  name,
  description,
  inputSchema: toJsonSchema(input),
});

export function callerTools(): ToolDefinition[] {
  const ofWorkers: Tool<unknown>[] = [...tester(NO_RUN).tools, ...builder(NO_RUN, NO_RUN, NO_RUN).tools];
  const shared = new Map(ofWorkers.map((tool) => [tool.name, tool.define(true)]));
  shared.get('ask')!.description = 'Ask the user, or as a worker the brain.';
  return [
    define(
      'diagnose',
      'Starts Fleet on a bug, with you as its brain, and returns the evidence. Use only when the user asks for Fleet.',
      diagnoseInput,
    ),
    ...[specTool(NO_RUN, NO_RUN), reviewTool()].map((tool) => tool.define(true)),
    ...[
      ...shared.values(),
      define('say', 'Ends your turn with words.', z.object({ text: z.string() })),
      define('wait', 'Waits for what Fleet has for you next.'),
      define('brief', 'Gives your brief, and all that followed it.'),
    ].map(withWorker),
    define('stop', 'Stops the run.'),
  ];
}

/** A sub-agent shares the brain's connection, so it says who it is. */
function withWorker({ inputSchema, ...tool }: ToolDefinition): ToolDefinition {
  const properties = { ...(inputSchema.properties as object), worker: { type: 'number' } };
  return { ...tool, inputSchema: { ...inputSchema, properties } };
}

/** These neither run a command nor move the run on. */
export const onlyLooks = (name: string): boolean => ['read', 'search', 'wait', 'brief'].includes(name);
