import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { takesWords } from '../../schemas/questions';
import { runAsMarkdown } from '../../wording/markdown';
import { saveMarkdown } from '../markdown';
import { confinement, FileSearch, pathsNamedIn } from '../mentions';
import { openPlace } from '../paths';
import type { Intent } from '../protocol';
import { aid } from '../runs/aids';
import { fixObstacle } from '../runs/obstacles';
import { openOutput } from '../runs/outputs';
import { saveSetting } from '../settings';
import type { EditorParts } from './parts';

type Handlers = { [Type in Intent['type']]: (intent: Extract<Intent, { type: Type }>) => unknown };

/** What each of the page's intents does. */
export function intentHandler(parts: EditorParts): (intent: Intent) => unknown {
  const { launcher, models, page, presenter, report, review, runs } = parts;
  const files = new FileSearch();
  let savingBrain: Thenable<void> | undefined;
  let isSending = false;

  /** What starts a round must come after the clicks before it: a brain that was picked, and hunks being written. */
  const caughtUp = (): Promise<unknown> => Promise.allSettled([savingBrain, review.settled()]);

  const handlers: Handlers = {
    ready: () => presenter.drawNow(),
    focus: ({ hasKeyboard }) => (page.hasKeyboard = hasKeyboard),
    async send({ text, mode, images }) {
      // The text stays in the box while it waits, where a second Enter would send it again.
      if (isSending) return;
      const run = runs.shown;
      isSending = true;
      await caughtUp();
      isSending = false;
      const task = { mode, problem: text, images: images.length ? images : undefined };
      if (!run) return launcher.start({ ...task, paths: confinement(mode, pathsNamedIn(text)) }, true);
      // While the brain waits for words, those in this box are its answer too.
      const [asked] = run.view.questions;
      if (asked && takesWords(asked.question) && text.trim() && !images.length)
        runs.answer(run.view.id, asked.id, { choice: 'yes', text });
      else run.say(text, task.images);
      page.post({ type: 'sent' });
      presenter.showHistory(false);
      launcher.setObjection(undefined);
    },
    edited: ({ text, mode }) => launcher.withdrawTyped({ mode, problem: text }),
    // An arrow key picks a brain too, which is no reason to send it what waits.
    pickBrain: ({ id }) => Promise.all([launcher.withdrawTyped(), (savingBrain = saveSetting('brain', id))]),
    findFiles: async ({ query }) => page.post({ type: 'files', query, paths: await files.find(query) }),
    fixObstacle: () => launcher.obstacle && fixObstacle(launcher.obstacle),
    cancel: () => launcher.cancel(),

    answer({ id, answer, typed }) {
      const run = runs.shown;
      if (!run?.view.questions.some((asked) => asked.id === id)) return;
      if (typed) {
        run.say(typed.text, typed.images.length ? typed.images : undefined);
        page.post({ type: 'sent' });
      }
      runs.answer(run.view.id, id, answer);
    },
    aid: ({ id }) => runs.shown && aid(runs, models, runs.shown.view.id, id),
    stop: () => runs.shown && runs.stop(runs.shown),
    stopWorker: ({ id }) => runs.shown?.stopWorker(id),
    skipCheck: () => runs.shown?.skipCheck(),
    resume: () => runs.shown?.resume(),
    async retry() {
      const run = runs.shown;
      await caughtUp();
      run?.retry();
    },
    takeOver: async () => runs.shown && (await runs.takeOver(runs.shown)).resume(),
    strongerBrain: () =>
      runs.shown && presenter.strongerBrain && runs.handOver(runs.shown, { brain: presenter.strongerBrain.id }),
    continueAfresh: () => runs.shown && runs.handOver(runs.shown, { brain: runs.shown.view.agents[0]!.model.id }),

    openPlace: ({ place }) => openPlace(place),
    openOutput: ({ blob, title }) => runs.shown && openOutput(runs.shown, blob, title),
    openReport: ({ index }) => runs.shown && report.open(runs.shown, index),

    showHunk: ({ id }) => review.showHunk(id),
    showDiff: ({ path }) => review.showDiff(path),
    accept: ({ hunks }) => review.accept(hunks),
    reject: ({ hunks }) => review.reject(hunks),
    revert: () => review.revert(),
    async stillBroken() {
      const run = runs.shown;
      if (await review.revert()) run?.say(t('I tried the change and it is still broken, so I took it back.'));
    },
    async recheck() {
      const run = runs.shown;
      await caughtUp();
      run?.recheck();
    },

    closeHistory: () => presenter.showHistory(false),
    openRun: ({ id }) => runs.open(id),
    exportRun: ({ id }) => saveMarkdown(`fleet-run-${id.slice(0, 14)}.md`, runAsMarkdown(runs.find(id).view)),
    async deleteRun({ id }) {
      const detail = runs.list().find((run) => run.id === id)?.title;
      // The first button is the one that a stray Enter presses.
      const buttons = [t('Keep it'), t('Delete')];
      const picked = await vscode.window.showWarningMessage(t('Delete this run?'), { modal: true, detail }, ...buttons);
      if (picked !== t('Delete')) return;
      runs.delete(id);
      presenter.showHistory(true);
    },
  };
  return (intent) => handlers[intent.type](intent as never);
}
