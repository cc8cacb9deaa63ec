// The lines that an agent has read, which a search need not quote again. A resumed run starts with none.
import type { Agent } from '../../runs/state';

const seen = new WeakMap<Agent, Set<string>>();

/** With its text, so that a line which has changed or moved counts as new. */
const keyOf = (file: string, line: number, text: string): string => `${file}:${line} ${text.trim()}`;

export function noteSeen(agent: Agent, file: string, line: number, text: string): void {
  seen.set(agent, (seen.get(agent) ?? new Set<string>()).add(keyOf(file, line, text)));
}

export const hasSeen = (agent: Agent, file: string, line: number, text: string): boolean =>
  !!seen.get(agent)?.has(keyOf(file, line, text));
