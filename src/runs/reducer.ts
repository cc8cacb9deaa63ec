import { NO_SPEND, NO_USAGE, totalSpend, type Spend } from '../models/ledger';
import { isReported, NOT_FOUND, type Report } from '../schemas/documents';
import { isAside, type EventOf, type ProposedFile, type RunEvent } from '../schemas/events';
import type { Call } from '../schemas/model';
import { verdictSchema, type Proof } from '../schemas/proof';
import { agreed, takesWords } from '../schemas/questions';
import type { RunLog } from './log';
import { BRAIN, isActive, type Action, type AgentView, type Card, type ProposalView, type RunView } from './view';

// These keep a view small however long the run is. The log has the rest.
const ACTIONS_KEPT = 20;
const FILES_KEPT = 8;
const CARDS_KEPT = 300;
const CONCLUSION_KEPT = 1200;
const TEXT_KEPT = 4000;

export function firstView({ id, events }: RunLog): RunView {
  const { at, task, brain, budgetUsd } = events[0] as EventOf<'started'>;
  const title = (task.problem.trim() || errorLine(task.trace ?? '') || task.check?.command || '').split('\n')[0]!;
  return {
    id,
    startedAt: at,
    mode: task.mode,
    title: title.slice(0, 200),
    status: 'running',
    budgetUsd,
    agents: [newAgent({ agent: BRAIN, role: 'brain', model: brain, task: '', files: [] })],
    cards: [
      {
        kind: 'user',
        text: clip(task.problem),
        trace: task.trace && clip(task.trace),
        images: task.images?.length ?? 0,
      },
    ],
    questions: [],
    rulings: [],
  };
}

/** Brings the view up to date with one more event, in place. */
export function reduce(view: RunView, event: RunEvent): void {
  if ('agent' in event) return reduceAgent(view, event);
  switch (event.type) {
    case 'roundStarted':
    case 'resumed':
      settle(view);
      return void Object.assign(view, { status: 'running', cause: undefined });
    case 'roundEnded':
      settle(view);
      for (const agent of view.agents.slice(1)) if (isActive(agent)) agent.state = 'stopped';
      // Checks that pass on the code as it was say nothing.
      if (event.outcome === 'unchanged')
        view.cards = view.cards.filter((card) => card.kind !== 'proof' || card.proof.verdict === 'checksFail');
      return void Object.assign(view, { status: event.outcome, cause: event.cause });
    case 'noted':
      return show(view, { kind: 'note', text: event.text });
    case 'userSaid':
      return show(view, { kind: 'user', text: clip(event.text), images: event.images?.length ?? 0 });
    case 'asked':
      return void view.questions.push({ id: event.id, question: event.question });
    case 'answered': {
      const asked = view.questions.find(({ id }) => id === event.id);
      view.questions = view.questions.filter((question) => question !== asked);
      if (asked?.question.kind === 'crew' && event.answer && !agreed(event.answer)) decline(view);
      if (asked?.question.kind === 'brain') show(view, { kind: 'said', text: asked.question.text });
      if (event.answer?.text && asked && takesWords(asked.question))
        show(view, { kind: 'user', text: clip(event.answer.text), images: 0 });
      return;
    }
    case 'budgetRaised':
      return void (view.budgetUsd = event.budgetUsd);
    case 'evidence':
      for (const sight of event.evidence.sights ?? []) show(view, { kind: 'sight', sight });
      return show(view, { kind: 'evidence', text: event.evidence.text });
    case 'spec':
      view.rulings.push(event.spec.cause);
      return show(view, { kind: 'spec', spec: event.spec });
    case 'brief':
      for (const card of view.cards) if (card.kind === 'brief') card.setAside ??= 'replaced';
      return show(view, { kind: 'brief', brief: event.brief });
    case 'plan':
      return show(view, { kind: 'plan', plan: event.plan });
    case 'ruling':
      view.rulings.push(event.text);
      return show(view, { kind: 'ruling', worker: event.worker, question: event.question, text: event.text });
    case 'review':
      view.rulings.push(...[event.review.note, ...event.review.corrections.map(({ text }) => text)].filter(Boolean));
      return show(view, { kind: 'review', review: event.review });
    case 'proof':
      // A later proof takes the place of those before, but a failure stays to explain what was done about it.
      view.cards = view.cards.filter(
        (card) => card.kind !== 'proof' || (card.proof.verdict === 'checksFail' && card !== view.cards.at(-1)),
      );
      return show(view, { kind: 'proof', proof: event.proof, holds: false });
    case 'report':
      return showChecked(view, event.report);
    case 'commandStarted':
      // Nobody waits for a baseline, and any other command ends it.
      if (event.purpose === 'baseline') return;
      return void (view.command = { command: event.command, purpose: event.purpose, at: event.at });
    case 'commandEnded':
      return void (view.command = undefined);
    case 'takenAfresh':
      return void (view.proposal = undefined);
    case 'proposed':
      return void (view.proposal = { files: event.files.map(fileView) });
    case 'renamed':
      for (const { hunk, ...names } of event.files)
        Object.assign(view.proposal?.files.find(({ hunks }) => hunks[0]!.id === hunk) ?? {}, names);
      return;
    case 'decided': {
      const decided = new Set(event.hunks);
      for (const file of view.proposal?.files ?? []) {
        for (const hunk of file.hunks) if (decided.has(hunk.id)) hunk.state = event.state;
      }
    }
  }
}

/** Every face shows the verdict of the one proof that covers what is accepted or waiting, and of no other. */
export function showVerdict(view: RunView, proof: Proof | undefined): void {
  view.verdict = proof?.verdict;
  const cards = view.cards.filter((card) => card.kind === 'proof');
  // Checking again replaces a proof's card. When the bytes of that proof return, so does its card.
  if (proof && cards.length && cards.every((card) => card.proof !== proof)) cards.at(-1)!.proof = proof;
  for (const card of cards) card.holds = card.proof === proof;
  if (view.status === 'outdated' || view.status in verdictSchema.enum) view.status = view.verdict ?? 'outdated';
}

/** Whatever was under way is not any more. A request that never ended has an unknown cost. */
export function settle(view: RunView): void {
  for (const agent of view.agents) {
    if (agent.thinking) agent.spend = { ...agent.spend, atLeast: true };
    if (agent.lastAction?.state === 'running') agent.lastAction.state = 'failed';
    Object.assign(agent, { thinking: false, retry: undefined });
  }
  for (const card of view.cards) {
    if (card.kind === 'actions')
      for (const action of card.actions) if (action.state === 'running') action.state = 'failed';
  }
  Object.assign(view, { questions: [], command: undefined });
}

function reduceAgent(view: RunView, event: Extract<RunEvent, { agent: string }>): void {
  // Workers are numbered from 1 in the order that they join, after the brain.
  const agent = view.agents[event.agent === BRAIN ? 0 : Number(event.agent)];
  if (!agent) return event.type === 'joined' ? addWorker(view, event) : undefined;
  switch (event.type) {
    case 'modelChanged':
      return void (agent.model = event.model);
    case 'stateChanged':
      if (event.conclusion !== undefined) Object.assign(agent, abridge(event.conclusion));
      return void (agent.state = event.state);
    case 'requested':
      return void Object.assign(agent, { thinking: true, retry: undefined });
    case 'requestFailed':
      agent.thinking = false;
      agent.retry = event.retryAt ? { at: event.retryAt, cause: event.cause } : undefined;
      agent.spend = totalSpend([agent.spend, { ...(event.usage ? billOf(event) : NO_SPEND), atLeast: !event.whole }]);
      return;
    case 'replied':
      agent.thinking = false;
      agent.spend = totalSpend([agent.spend, billOf(event)]);
      for (const block of event.blocks) {
        if (block.type === 'call') addAction(view, agent, block);
        if (block.type === 'text' && agent.role === 'brain' && !isAside(event))
          show(view, { kind: 'said', text: block.text });
      }
      return;
    case 'called': {
      const recent =
        agent.role === 'brain'
          ? view.cards.slice(-10).flatMap((card) => (card.kind === 'actions' ? card.actions : []))
          : [];
      for (const action of [agent.lastAction, ...recent]) {
        if (action?.callId === event.callId) action.state = event.failed ? 'failed' : 'done';
      }
      return;
    }
    case 'edited':
      if (agent.fileCount > FILES_KEPT) return;
      return void Object.assign(agent, fileList([...agent.files, ...event.files.map(({ path }) => path)]));
  }
}

function addWorker(view: RunView, event: EventOf<'joined'>): void {
  view.agents.push(newAgent(event));
  const last = view.cards.at(-1);
  if (last?.kind === 'crew') last.workers.push(event.agent);
  else show(view, { kind: 'crew', workers: [event.agent] });
}

function addAction(view: RunView, agent: AgentView, call: Call): void {
  const { places, pattern, command, edits } = call.input ?? {};
  const edited = Array.isArray(edits) ? edits.map((edit) => (edit as { at?: unknown } | null)?.at) : [];
  const subject = [places, pattern, command, edited].flat().filter((part) => typeof part === 'string');
  agent.lastAction = { callId: call.id, tool: call.name, subject: subject.join(', ').slice(0, 300), state: 'running' };
  // What the brain delivers or asks has a card of its own.
  if (agent.role !== 'brain' || !(places ?? pattern ?? command)) return;
  const action: Action = { ...agent.lastAction };
  const last = view.cards.at(-1);
  if (last?.kind !== 'actions') return show(view, { kind: 'actions', actions: [action], earlier: 0 });
  if (last.actions.push(action) > ACTIONS_KEPT) last.earlier += last.actions.splice(0, 1).length;
}

function show(view: RunView, card: Card): void {
  if (view.cards.push(card) <= CARDS_KEPT) return;
  view.cards.splice(
    view.cards.findIndex(({ kind }, index) => index > 0 && kind !== 'report'),
    1,
  );
}

/** The brain's last words give way to the same words as Fleet has checked them. The user may have spoken meanwhile. */
function showChecked(view: RunView, { text, outcome }: Report): void {
  const end = view.cards.findLastIndex(({ kind }) => kind !== 'user') + 1;
  const start = view.cards.slice(0, end).findLastIndex(({ kind }) => kind !== 'said') + 1;
  const index = view.cards.filter(({ kind }) => kind === 'report').length;
  view.cards.splice(start, end - start, isReported(outcome) ? { kind: 'report', text, index } : { kind: 'said', text });
}

function decline({ cards }: RunView): void {
  const last = cards.findLast(({ kind }) => kind !== 'user');
  if (last?.kind === 'plan' || last?.kind === 'brief') last.setAside = 'declined';
}

/** The first lines of a long conclusion, and each later one whose quotation was not found. */
function abridge(conclusion: string): Pick<AgentView, 'conclusion' | 'unfound'> {
  let room = CONCLUSION_KEPT;
  const lines = conclusion.split('\n');
  const kept = lines.filter((line, index) => (room -= line.length) >= 0 || !index || line.includes(NOT_FOUND));
  return {
    conclusion: clip([...kept, ...(kept.length < lines.length ? ['…'] : [])].join('\n')),
    unfound: conclusion.split(NOT_FOUND).length - 1,
  };
}

function newAgent({
  agent,
  role,
  model,
  task,
  files,
}: Pick<EventOf<'joined'>, 'agent' | 'role' | 'model' | 'task' | 'files'>): AgentView {
  return {
    id: agent,
    role,
    model,
    task: task.slice(0, 400),
    state: 'waiting',
    thinking: false,
    spend: NO_SPEND,
    ...fileList(files),
  };
}

function fileList(files: string[]): Pick<AgentView, 'files' | 'fileCount'> {
  const unique = [...new Set(files)];
  return { files: unique.slice(0, FILES_KEPT), fileCount: unique.length };
}

function billOf({ usage, usd }: EventOf<'replied' | 'requestFailed'>): Spend {
  return { requests: 1, usage: usage ?? NO_USAGE, usd: usd ?? 0, unpriced: usd === undefined ? 1 : 0, atLeast: false };
}

export function kindOf({ base, result, movedFrom }: ProposedFile): ProposalView['files'][number]['kind'] {
  if (movedFrom) return 'moved';
  return base === null ? 'new' : result === null ? 'deleted' : 'changed';
}

function fileView(file: ProposedFile): ProposalView['files'][number] {
  const hunks = file.hunks.map(({ id, start, removed, added, why }) => ({
    id,
    line: start + 1,
    removed,
    added,
    why,
    state: 'pending' as const,
  }));
  return { path: file.path, movedFrom: file.movedFrom, kind: kindOf(file), hunks };
}

const clip = (text: string): string => (text.length > TEXT_KEPT ? `${text.slice(0, TEXT_KEPT)}…` : text);

/** A run with no words of the user's is titled by its error. pytest marks that line with an `E`. */
function errorLine(trace: string): string {
  const lines = trace.split('\n').map((line) => line.trim());
  const error = lines.find((line) => /^[\w.]*(Error|Exception)\b.*:|^E {3}|\b(error|panic(ked)?)\b/.test(line));
  return error?.replace(/^E +/, '') ?? lines.find((line) => /\p{L}{3}/u.test(line)) ?? '';
}
