import * as vscode from 'vscode';
import type { Proposal } from '../../draft/proposal';
import { withoutEnding, type TextFile } from '../../project/text-file';
import { kindOf } from '../../runs/reducer';
import type { Hunk, ProposedFile } from '../../schemas/events';
import { uriOf } from '../buffers';
import { marksFor, type Marks } from './marks';
import { planWrite, readCurrent } from './plan';
import { snapshotUri } from './snapshots';

/** A pending hunk, at the place where it shows now. */
export interface WaitingHunk extends Pick<Hunk, 'id' | 'why'> {
  file: ProposedFile;
  /** The user's file, or a snapshot where there is none. */
  uri: vscode.Uri;
  current: TextFile | undefined;
  line: number;
  fits: boolean;
  going: string[];
  coming: string[];
  /** Only for a hunk that fits, in a file that stays where it is. */
  marks?: Marks;
}

/** Every pending hunk, in the order of review. */
export async function findWaiting(proposal: Proposal): Promise<WaitingHunk[]> {
  const waiting: WaitingHunk[] = [];
  for (const file of proposal.files) waiting.push(...(await waitingIn(proposal, file)));
  return waiting;
}

async function waitingIn(proposal: Proposal, file: ProposedFile): Promise<WaitingHunk[]> {
  const hunks = proposal.hunksIn(file, 'pending');
  if (!hunks.length) return [];
  // A file that cannot be read shows as a conflict. Accepting it then names the cause.
  const plan = await planWrite(proposal, file, hunks, 'apply').catch(() => undefined);
  const [base, result] = [proposal.base(file), proposal.result(file)];
  const linesOf = (text: TextFile | undefined, start: number, count: number): string[] =>
    text?.rawLines.slice(start, start + count).map((raw) => withoutEnding(text.decode(raw))) ?? [];
  const isWhole = kindOf(file) !== 'changed';
  return hunks.map((hunk, index) => {
    const { line = 0, fits = false } = plan?.hunks[index] ?? {};
    const going = isWhole ? (base?.lines ?? []) : linesOf(base, hunk.start, hunk.removed);
    const coming = isWhole ? (result?.lines ?? []) : linesOf(result, hunk.resultStart, hunk.added);
    return {
      id: hunk.id,
      why: hunk.why.replace(/\s+/g, ' '),
      file,
      uri: plan?.current ? plan.from : snapshotUri(file, result ? 'result' : 'base'),
      current: plan?.current,
      line,
      fits,
      going,
      coming,
      marks: fits && !isWhole ? marksFor(going, coming) : undefined,
    };
  });
}

/** The line at which each hunk, decided or not, now stands in the user's files, counted from 1. */
export async function findLines(proposal: Proposal): Promise<Record<string, number>> {
  const lines: Record<string, number> = {};
  for (const file of proposal.files.filter((each) => kindOf(each) === 'changed')) {
    const uri = uriOf(file.path);
    const current = uri && (await readCurrent(uri, file).catch(() => undefined));
    for (const { hunk, line } of current ? proposal.linesIn(file, current) : []) lines[hunk.id] = line + 1;
  }
  return lines;
}

/** The lines of its document that a hunk is about. An insertion belongs to the line that it would follow. */
export function rangeOf({ file, line, fits, going }: WaitingHunk): vscode.Range {
  if (!fits || kindOf(file) !== 'changed') return new vscode.Range(line, 0, line, 0);
  const last = Math.max(line + going.length - 1, 0);
  return new vscode.Range(Math.min(line, last), 0, last, 0);
}

export const isShownIn = (uri: vscode.Uri | undefined) => (hunk: WaitingHunk) =>
  hunk.uri.toString() === uri?.toString();

/** Whether an address is that of a hunk's file, or of either side of its side-by-side diff. */
export const belongsTo = (uri: vscode.Uri | undefined) => (hunk: WaitingHunk) =>
  addressesOf(hunk).map(String).includes(String(uri));

export const addressesOf = ({ uri, file }: WaitingHunk): vscode.Uri[] => [
  uri,
  snapshotUri(file, 'base'),
  snapshotUri(file, 'result'),
];
