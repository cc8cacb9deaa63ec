import { t } from '@vscode/l10n';
import type * as vscode from 'vscode';
import type { Run } from '../../fleet/run';
import { summarise } from '../../runs/history';
import type { Card, RunView } from '../../runs/view';
import { describeAction, describeCommand } from '../../wording/labels';
import { briefingAsMarkdown, cardAsMarkdown } from '../../wording/markdown';
import { fenced, plain } from '../../wording/markdown-text';
import { wordQuestion } from '../../wording/questions';
import { atLine, relink } from '../markdown';
import type { CommandName } from '../names';
import { throttle } from '../throttle';

/** The user's own words are already in the chat, and the other two are detail that the sidebar has. */
const UNTOLD: Card['kind'][] = ['user', 'evidence', 'actions'];

/** Tells one round of a run in a chat's response, which can only be added to. */
export class Narrator {
  private readonly told: Set<object>;
  private activity?: string;

  constructor(
    private readonly run: Run,
    private readonly stream: vscode.ChatResponseStream,
    private readonly token: vscode.CancellationToken,
  ) {
    this.told = new Set(run.view.cards);
  }

  async narrate(): Promise<void> {
    const { run, token } = this;
    let isOpen = true;
    // The editor closes a response that was cancelled, and writing to it then throws.
    const unwatch = run.watch(throttle(() => isOpen && !token.isCancellationRequested && this.catchUp()));
    this.catchUp();
    await run.idle;
    isOpen = false;
    unwatch();
    if (token.isCancellationRequested) return;
    this.catchUp();
    this.write(briefingAsMarkdown(run.view));
    if (summarise(run.view).pending) this.button(t('Review the changes'), 'fleet.openRun');
  }

  private catchUp(): void {
    const { view } = this.run;
    for (const card of view.cards.filter(({ kind }) => !UNTOLD.includes(kind)))
      if (this.isNews(card)) this.write(cardAsMarkdown(card, view));
    for (const asked of view.questions) if (this.isNews(asked)) this.ask(asked);
    const activity = activityOf(view);
    if (activity && activity !== this.activity) this.stream.progress(plain(activity));
    this.activity = activity;
  }

  private ask({ id, question }: RunView['questions'][number]): void {
    if (question.kind === 'crew') return;
    const { title, detail, input, choices } = wordQuestion(question);
    this.write(`**${plain(title)}**`);
    if (input?.value) this.write(fenced(input.value));
    if (detail) this.write(detail.includes('\n') ? fenced(detail) : plain(detail));
    // A chat has no text box to offer in mid-response.
    const needsTyping = input && !input.value;
    for (const { choice, label } of choices) {
      if (needsTyping && choice !== 'no') this.button(label, 'fleet.openRun');
      else this.button(label, 'fleet.answer', id, { choice, text: input?.value || undefined });
    }
  }

  private isNews(item: object): boolean {
    return !this.told.has(item) && !!this.told.add(item);
  }

  private write(markdown: string): void {
    this.stream.markdown(`${relink(markdown, (file, line) => atLine(file.toString(), line))}\n\n`);
  }

  private button(title: string, command: CommandName, ...args: unknown[]): void {
    this.stream.button({ title, command, arguments: [this.run.view.id, ...args] });
  }
}

function activityOf({ status, questions, command, agents }: RunView): string | undefined {
  if (status !== 'running' || questions.length) return undefined;
  if (command) return describeCommand(command);
  const [brain] = agents;
  if (brain!.lastAction?.state === 'running') return describeAction(brain!.lastAction);
  return brain!.thinking ? t('The brain is thinking') : undefined;
}
