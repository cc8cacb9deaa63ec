import { t } from '@vscode/l10n';
import type * as vscode from 'vscode';
import type { Run } from '../../fleet/run';
import { summarise } from '../../runs/history';
import type { Card, RunView } from '../../runs/view';
import { describeAction, describeCommand } from '../../wording/labels';
import { briefingAsMarkdown, cardAsMarkdown } from '../../wording/markdown';
import { fenced, plain } from '../../wording/markdown-text';
import { choicesBesideDialog, wordQuestion } from '../../wording/questions';
import { atLine, relink } from '../markdown';
import type { CommandName } from '../names';
import { throttle } from '../throttle';

/** The user's own words are already in the chat, and the other two are detail that the sidebar has. */
const UNTOLD: Card['kind'][] = ['user', 'evidence', 'actions'];

/** Tells one round of a run in a chat's response, which can only be added to. */
export async function narrateInChat(
  run: Run,
  stream: vscode.ChatResponseStream,
  token: vscode.CancellationToken,
): Promise<void> {
  const { view } = run;
  const told = new Set<object>(view.cards);
  let lastActivity: string | undefined;
  let isOpen = true;

  const isNews = (item: object): boolean => !told.has(item) && !!told.add(item);
  const write = (markdown: string): void =>
    stream.markdown(`${relink(markdown, (file, line) => atLine(file.toString(), line))}\n\n`);
  const button = (title: string, command: CommandName, ...args: unknown[]): void =>
    stream.button({ title, command, arguments: [view.id, ...args] });

  function ask({ id, question }: RunView['questions'][number]): void {
    const { title, detail, input, aid, choices } = wordQuestion(question);
    write(`**${plain(title)}**`);
    if (input?.value) write(fenced(input.value));
    if (detail) write(detail.includes('\n') ? fenced(detail) : plain(detail));
    // A chat has no text box to offer in mid-response.
    const needsTyping = input && !input.value;
    if (aid) button(aid, 'fleet.aid', id);
    for (const { choice, label } of choicesBesideDialog(question, choices)) {
      if (needsTyping && choice !== 'no') button(label, 'fleet.openRun');
      else button(label, 'fleet.answer', id, { choice, text: input?.value || undefined });
    }
  }

  function catchUp(): void {
    // Later stages replace a proof, and an Orchestrator's words give way to the same with their quotations checked.
    // So these are told only once something follows them or the round has ended.
    const isFinal = ({ kind }: Card): boolean =>
      kind !== 'proof' && kind !== 'user' && (kind !== 'said' || view.mode !== 'orchestrate');
    const cards = isOpen ? view.cards.slice(0, view.cards.findLastIndex(isFinal) + 1) : view.cards;
    for (const card of cards) if (!UNTOLD.includes(card.kind) && isNews(card)) write(cardAsMarkdown(card, view));
    for (const asked of view.questions) if (isNews(asked)) ask(asked);
    const activity = activityOf(view);
    if (activity && activity !== lastActivity) stream.progress(plain(activity));
    lastActivity = activity;
  }

  // The editor closes a response that was cancelled, and writing to it then throws.
  const unwatch = run.watch(throttle(() => isOpen && !token.isCancellationRequested && catchUp()));
  catchUp();
  await run.idle;
  isOpen = false;
  unwatch();
  if (token.isCancellationRequested) return;
  catchUp();
  write(briefingAsMarkdown(view));
  if (summarise(view).pending) button(t('Review the changes'), 'fleet.openRun');
}

function activityOf({ status, questions, command, agents }: RunView): string | undefined {
  if (status !== 'running' || questions.length) return undefined;
  if (command) return describeCommand(command);
  const [brain] = agents;
  if (brain!.lastAction?.state === 'running') return describeAction(brain!.lastAction);
  return brain!.thinking ? t('The brain is thinking') : undefined;
}
