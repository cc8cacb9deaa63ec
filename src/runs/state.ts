import { endedEarly, isReported, type Brief, type Work } from '../schemas/documents';
import {
  isAside,
  type AgentState,
  type EventOf,
  type Fields,
  type HunkState,
  type RunEvent,
  type FirstRun,
} from '../schemas/events';
import type { ModelInfo } from '../schemas/model';
import type { Proof } from '../schemas/proof';
import type { Answer, Question } from '../schemas/questions';
import type { Task } from '../schemas/task';

/** An agent as it joined, with its present model and all that has passed between it and Fleet. */
export interface Agent extends Fields<'joined'> {
  history: EventOf<'told' | 'replied' | 'called'>[];
  /** The characters that its tools have returned in this round. */
  readThisRound: number;
  /** The round in which it joined. */
  round: number;
  state: AgentState;
  conclusion?: string;
}

type Answered<Kind> = { question: Extract<Question, { kind: Kind }>; answer: Answer };

/** What the engine knows of a run, kept up to date with its log. `RunView` is what the user sees of it. */
export class RunState {
  /** As it is stored: with no colour codes or secrets, and only the ends of a huge text. */
  task!: Task;
  brain!: ModelInfo;
  /** Rounds count from 1. */
  round = 0;
  isRecheck = false;
  successor: Fields<'roundEnded'>['successor'];
  lastNote?: string;

  readonly agents = new Map<string, Agent>();
  readonly userSaid: Fields<'userSaid'>[] = [];
  lastQuestion?: Question;

  evidence?: Fields<'evidence'>;
  baseline?: FirstRun;
  /** Every spec and brief, oldest first. */
  readonly works: Work[] = [];
  brief?: Brief;
  readonly rulings: Fields<'ruling'>[] = [];
  readonly proofs: Proof[] = [];
  /** The index of the proof that is of exactly what is accepted or waiting. */
  covering?: number;
  /** The tests whose fix was proven before the latest spec or brief's round. They say nothing about that work. */
  provenEarlier: string[] = [];
  readonly waves: Fields<'accounted'>[] = [];
  hasUnreportedWave = false;
  /** Oldest first. A later one never replaces an earlier one. */
  readonly reports: string[] = [];

  readonly startedCommands = new Set<string>();
  /** Of the commands that agents wait for. A suite runs beside them, or after their last request. */
  longestCommandSeconds = 0;

  readonly proposals: Fields<'proposed'>[] = [];
  openProposal?: Fields<'proposed'>;
  readonly hunkStates = new Map<string, HunkState>();
  decisions = 0;
  /** What became of the brain's change since it was last told anything. */
  news = '';
  /** How the last round was cut short, until it is resumed or the brain has been told. */
  earlyEnding?: Fields<'roundEnded'> & { round: number };

  private readonly movedOn = new Set<string>();
  private heard = 0;
  private readonly unawaited = new Set<string>();
  private provenAtRoundStart: string[] = [];
  private readonly asked = new Map<string, { question: Question; answer?: Answer }>();

  get workers(): Agent[] {
    return [...this.agents.values()].filter(({ role }) => role !== 'brain');
  }

  /** The workers of whom the brain has not had the latest. */
  get untold(): Agent[] {
    return this.workers.filter(({ agent }) => this.movedOn.has(agent));
  }

  get proof(): Proof | undefined {
    return this.proofs[this.covering ?? -1];
  }

  /** What the user has typed that the brain has not heard yet. */
  get unheard(): Fields<'userSaid'>[] {
    return this.userSaid.slice(this.heard);
  }

  agent(id: string): Agent {
    return this.agents.get(id)!;
  }

  /** What the user has answered to questions of one kind, oldest first. */
  answersTo<Kind extends Question['kind']>(kind: Kind): Answered<Kind>[] {
    return [...this.asked.values()].filter(
      (each): each is Answered<Kind> => each.question.kind === kind && !!each.answer,
    );
  }

  apply(event: RunEvent): unknown {
    this.covering = this.coveringAfter(event);
    switch (event.type) {
      case 'started':
        return Object.assign(this, { task: event.task, brain: event.brain });
      case 'roundStarted':
        for (const agent of this.agents.values()) agent.readThisRound = 0;
        this.provenAtRoundStart = this.proof
          ? [...this.provenEarlier, ...this.proof.checks.flatMap(({ fixed }) => fixed)]
          : [];
        return Object.assign(this, {
          round: this.round + 1,
          isRecheck: event.kind === 'recheck',
          successor: undefined,
        });
      case 'resumed':
        return this.earlyEnding?.round === this.round && (this.earlyEnding = undefined);
      case 'roundEnded':
        if (!this.isRecheck && endedEarly(event.outcome)) this.earlyEnding = { ...event, round: this.round };
        return (this.successor = event.successor);
      case 'noted':
        return (this.lastNote = event.text);
      case 'userSaid':
        return this.userSaid.push(event);
      case 'asked':
        return this.asked.set(event.id, { question: (this.lastQuestion = event.question) });
      case 'answered':
        return (this.asked.get(event.id)!.answer = event.answer);
      case 'joined':
        this.movedOn.add(event.agent);
        return this.agents.set(event.agent, {
          ...event,
          history: [],
          readThisRound: 0,
          round: this.round,
          state: 'waiting',
        });
      case 'modelChanged':
        return (this.agent(event.agent).model = event.model);
      case 'stateChanged':
        this.movedOn.add(event.agent);
        return Object.assign(this.agent(event.agent), { state: event.state, conclusion: event.conclusion });
      case 'told':
      case 'replied':
      case 'called':
        return this.addToHistory(event);
      case 'evidence':
        return (this.evidence = event);
      case 'baseline':
        return (this.baseline = event.check);
      case 'spec':
        return this.addWork(event.spec);
      case 'brief':
        return this.addWork((this.brief = event.brief));
      case 'ruling':
        return this.rulings.push(event);
      case 'proof':
        return this.proofs.push(event.proof);
      case 'accounted':
        this.hasUnreportedWave = true;
        return this.waves.push(event);
      case 'report':
        this.hasUnreportedWave = false;
        return isReported(event.report.outcome) && this.reports.push(event.report.text);
      case 'commandStarted':
        if (['baseline', 'suite', 'gate'].includes(event.purpose)) this.unawaited.add(event.id);
        return this.startedCommands.add(event.id);
      case 'commandEnded':
        if (this.unawaited.has(event.id)) return;
        return (this.longestCommandSeconds = Math.max(this.longestCommandSeconds, event.result.seconds));
      case 'takenAfresh':
        return Object.assign(this, { openProposal: undefined, news: this.news + event.news });
      case 'proposed':
        return this.proposals.push((this.openProposal = { files: event.files.map((file) => ({ ...file })) }));
      case 'renamed':
        return this.rename(event);
      case 'decided':
        for (const hunk of event.hunks) this.hunkStates.set(hunk, event.state);
        return this.decisions++;
    }
  }

  /** A verdict lapses the moment that its bytes may have changed, and comes back only once they have been compared. */
  private coveringAfter(event: RunEvent): number | undefined {
    if (event.type === 'covered') return event.proof;
    if (event.type === 'proof') return this.openProposal ? undefined : this.proofs.length;
    if (event.type === 'edited' && event.files.length) return undefined;
    const togglesRejection =
      event.type === 'decided' &&
      event.hunks.some((id) => (this.hunkStates.get(id) === 'rejected') !== (event.state === 'rejected'));
    return togglesRejection ? undefined : this.covering;
  }

  private rename(event: Fields<'renamed'>): void {
    const files = this.proposals.flatMap((proposal) => proposal.files);
    for (const { hunk, ...names } of event.files) {
      const file = files.find(({ hunks }) => hunks[0]!.id === hunk)!;
      if (file.path !== names.path) this.news += `The user renamed ${file.path} to ${names.path}.\n`;
      Object.assign(file, names);
    }
  }

  private addWork(work: Work): void {
    this.works.push(work);
    this.provenEarlier = this.provenAtRoundStart;
  }

  private addToHistory(event: Agent['history'][number]): void {
    const agent = this.agent(event.agent);
    agent.history.push(event);
    if (event.type === 'called') agent.readThisRound += event.text.length;
    if (event.type !== 'told' || agent.role !== 'brain') return;
    this.heard = event.heard ?? this.heard;
    this.news = '';
    if (isAside(event)) return;
    this.earlyEnding = undefined;
    this.movedOn.clear();
  }
}
