import type { Run } from '../fleet/run';
import type { Card } from '../runs/view';
import { agentName, describeCommand, stateName } from '../wording/labels';
import { cardAsMarkdown } from '../wording/markdown';
import { progress } from './output';

/** What the user typed, what goes to standard output, and what is told in other words below. */
const UNTOLD: Card['kind'][] = ['user', 'evidence', 'report', 'crew'];

const ALIVE_SECONDS = 15;

/** Tells of a run on standard error as it goes. */
export function narrate({ log, view, idle }: Run): void {
  const signOfLife = setInterval(() => {
    const seconds = view.command && !view.questions.length ? Math.round((Date.now() - view.command.at) / 1000) : 0;
    if (seconds >= ALIVE_SECONDS) progress(`Still running after ${seconds} s: ${view.command!.command}`);
  }, ALIVE_SECONDS * 1000).unref();
  void idle.then(() => clearInterval(signOfLife));

  // A run that is continued has told of all this before.
  const told = new WeakSet<object>(
    view.cards.flatMap((card): object[] => (card.kind === 'actions' ? card.actions : [card])),
  );
  const earlier = log.events.length;
  const isNew = (item: object): boolean => !told.has(item) && !!told.add(item);
  let lastCommand = '';
  log.follow((event) => {
    if (log.events.length === earlier) return;
    for (const card of view.cards.slice(-5)) {
      const news = card.kind === 'actions' ? { ...card, actions: card.actions.filter(isNew) } : isNew(card) && card;
      const isReport = card.kind === 'said' && view.mode === 'orchestrate';
      const text = news && !isReport && !UNTOLD.includes(news.kind) && cardAsMarkdown(news, view);
      if (text) progress(news.kind === 'actions' ? text : `\n${text}\n`);
    }
    if (event.type === 'joined' && event.task)
      progress(`${agentName(event.agent)} (${event.model.label}): ${event.task.slice(0, 200)}`);
    if (event.type === 'stateChanged' && event.conclusion !== undefined)
      progress(`${agentName(event.agent)}: ${stateName(event.state)}. ${event.conclusion.slice(0, 300)}`);
    if (event.type === 'requestFailed' && event.retryAt)
      progress(`${event.cause} Trying again in ${Math.round((event.retryAt - event.at) / 1000)} s.`);
    if (event.type === 'commandEnded' && event.result.ending === 'unstartable')
      progress(event.result.output.trim().slice(-500));
    // A check is often repeated.
    if (event.type === 'commandStarted' && describeCommand(event) !== lastCommand)
      progress((lastCommand = describeCommand(event)));
  });
}
