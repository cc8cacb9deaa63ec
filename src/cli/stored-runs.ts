// The commands that only read the history, which the editor shares.
import { Run } from '../fleet/run';
import { Refusal } from '../refusal';
import type { History } from '../runs/history';
import { printable } from '../text';
import { formatCost, modeName, statusName } from '../wording/labels';
import { runAsMarkdown } from '../wording/markdown';
import { fenced } from '../wording/markdown-text';
import { readOptions, wrongUsage, type Arguments } from './arguments';
import { EXIT, type CliResult } from './output';
import { describeRuns, outcomeOf, patchOf } from './result';
import { terminalHost } from './terminal-host';

const TITLE_LENGTH = 60;

/** Finds a run by `last`, by its id, or by a start or an end of the id that no other run has. */
export function findRun({ name, words: [word] }: Arguments, history: History): string {
  if (!word?.trim()) throw wrongUsage(`${name} needs a run: an id from fleet runs, or last.`);
  const ids = history.ids();
  const found = word === 'last' ? ids.slice(0, 1) : ids.filter((id) => id.startsWith(word) || id.endsWith(word));
  if (found.length > 1) throw new Refusal(`${found.length} runs fit "${word}". Give more of the id.`);
  if (!found[0])
    throw new Refusal(ids.length ? `This folder has no run "${word}". See fleet runs.` : 'This folder has no runs.');
  return found[0];
}

export async function run(args: Arguments): Promise<CliResult> {
  const host = terminalHost(readOptions(args));
  if (args.name === 'runs') return list(host.history);
  const shown = Run.open(findRun(args, host.history), host);
  await shown.compareWithProofs();
  const patch = await patchOf(shown);
  return {
    exit: EXIT.done,
    text: printable(runAsMarkdown(shown.view) + (patch && `\n## Patch\n\n${fenced(patch)}\n`)),
    json: describeRuns([shown], patch),
  };
}

function list(history: History): CliResult {
  const runs = history.list();
  const rows = runs.map(({ id, mode, status, spend, pending, title }) => [
    id,
    modeName(mode),
    statusName(status) + (pending ? ', not applied' : ''),
    formatCost(spend),
    title.replace(/\s+/g, ' ').slice(0, TITLE_LENGTH),
  ]);
  const widths = rows.reduce<number[]>((most, row) => row.map((cell, at) => Math.max(most[at] ?? 0, cell.length)), []);
  const lines = rows.map((row) => row.map((cell, at) => cell.padEnd(widths[at]!)).join('  '));
  return {
    exit: EXIT.done,
    text: printable(lines.map((line) => `${line.trimEnd()}\n`).join('')),
    json: {
      runs: runs.map(({ id, mode, status, spend, pending, title, startedAt }) => ({
        run: id,
        outcome: outcomeOf(status),
        mode,
        title,
        startedAt: new Date(startedAt).toISOString(),
        costUsd: spend.unpriced ? null : spend.usd,
        waitingHunks: pending,
      })),
    },
  };
}
