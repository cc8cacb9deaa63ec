import { t } from '@vscode/l10n';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { showFailure } from '../notify';
import type { InlineReview } from '.';
import type { Display } from './display';
import { hunkAtCursor, isOnScreen, neighbour, reveal } from './navigate';
import type { Typing } from './typing';
import { belongsTo, type WaitingHunk } from './waiting';

const DOUBLE_CLICK_MS = 500;

/** A command's target is a hunk's id from a lens, a thread from its button, a file from a tab, or nothing from a key. */
export function registerCommands(review: InlineReview, display: Display, typing: Typing): vscode.Disposable {
  let moves = 0;
  const idsOf = (hunks: WaitingHunk[]): string[] => hunks.map(({ id }) => id);

  function hunksOfFile(target: unknown): WaitingHunk[] {
    const named = target instanceof vscode.Uri ? target : display.find(target)?.uri;
    return display.waiting.filter(belongsTo(named ?? vscode.window.activeTextEditor?.document.uri));
  }

  async function step(direction: 1 | -1, target?: unknown): Promise<void> {
    moves++;
    const hunk = neighbour(display.waiting, direction, display.find(target));
    if (hunk) await reveal(hunk);
  }

  /** Decides hunks and goes on to the next. No other hunk is brought under the second click of a double click. */
  async function decide(hunks: WaitingHunk[], how: (ids: string[]) => unknown, byKey = false): Promise<void> {
    const last = hunks.at(-1);
    if (!last) return;
    const following = idsOf(display.waiting.slice(display.waiting.indexOf(last) + 1));
    const [turn, cursorMoves] = [++moves, typing.moves];
    await Promise.all([how(idsOf(hunks)), setTimeout(byKey ? 0 : DOUBLE_CLICK_MS)]);
    await review.settled();
    // Someone who has gone on by themselves meanwhile is not pulled back.
    if (display.find(last.id) || turn !== moves || cursorMoves !== typing.moves) return;
    // The mouse finishes a file before it leaves, and the text under it moves only when the next hunk is out of sight.
    const here = byKey ? [] : display.waiting.filter(({ file }) => file.path === last.file.path);
    const left = here.length ? here : display.waiting;
    const next = left.find(({ id }) => following.includes(id)) ?? left[0];
    // After a click, the keyboard may already be elsewhere.
    if (next && (byKey || !isOnScreen(next))) await reveal(next, { preserveFocus: !byKey });
  }

  const onHunk = (how: (ids: string[]) => unknown) => (target: unknown) => {
    const hunk = target ? display.find(target) : hunkAtCursor(display.waiting);
    return hunk ? decide([hunk], how, !target) : target || step(1);
  };

  const accept = (ids: string[]): Promise<void> => review.accept(ids);
  const reject = (ids: string[]): void => review.reject(ids);

  async function rejectWithComment([id]: string[]): Promise<void> {
    const comment = await vscode.window.showInputBox({
      title: t('Reject with Comment'),
      prompt: t('What should be different? The brain reads this and tries again.'),
      ignoreFocusOut: true,
    });
    if (comment !== undefined) await review.sendBack(id!, comment);
  }

  const commands: Record<string, (target: unknown) => unknown> = {
    'fleet.acceptHunk': onHunk(accept),
    'fleet.rejectHunk': onHunk(reject),
    'fleet.rejectHunkWithComment': onHunk(rejectWithComment),
    'fleet.acceptFile': (target) => decide(hunksOfFile(target), accept),
    'fleet.rejectFile': (target) => decide(hunksOfFile(target), reject),
    'fleet.acceptAll': () => accept(idsOf(display.waiting)),
    'fleet.rejectAll': () => reject(idsOf(display.waiting)),
    'fleet.nextHunk': (target) => step(1, target),
    'fleet.previousHunk': (target) => step(-1, target),
    'fleet.showDiff': (target) => {
      moves++;
      const hunk = hunksOfFile(target)[0] ?? display.waiting[0];
      return hunk && review.showDiff(hunk.file.path);
    },
    'fleet.revertRun': () => review.revert(),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(name, async (target: unknown) => {
        try {
          await run(target);
        } catch (error) {
          showFailure(error);
        }
      }),
    ),
  );
}
