import { EventEmitter, once } from 'node:events';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Run } from '../fleet/run';
import { isCallers } from '../models/caller';
import { Refusal } from '../refusal';
import { BRAIN, type RunView } from '../runs/view';
import type { Seats } from './seats';
import type { Result } from './turn';
import { activityOf, asWorker, callWait, dismissal, ending, summons } from './words';

export type Asked = RunView['questions'][number];

/** How long a face lets one call last. */
export interface Visit {
  /** The caller has given up on the call. The run goes on. */
  signal?: AbortSignal;
  /** When to return, done or not, so that the caller's own time limit is never reached. */
  deadline: number;
  /** Whether to return with this question, for the face to put to the user. */
  takes?(asked: Asked): boolean;
}

/** One run as its caller meets it: each tool call answers one request, and returns the next. */
export class CalledRun {
  private readonly changes = new EventEmitter().setMaxListeners(0);
  /** Calls from one seat that arrive together are taken one after another. */
  private readonly queues = new Map<string, LimitFunction>();

  constructor(
    readonly run: Run,
    private readonly seats: Seats,
    private readonly howToApprove: string,
  ) {
    seats.onTurn = (): void => void this.changes.emit('change');
    run.watch(seats.onTurn);
  }

  call(seat: string, name: string, input: Record<string, unknown>, visit: Visit): Promise<Result | Asked> {
    const { run, seats, queues } = this;
    const isSeat = seat === BRAIN || run.view.agents.some(({ id, model }) => id === seat && isCallers(model));
    if (!isSeat) throw new Refusal(`Worker ${seat} is not one of yours. The brain passes no worker.`);
    if (!queues.has(seat)) queues.set(seat, pLimit(1));

    return queues.get(seat)!(async () => {
      visit.signal?.throwIfAborted();
      const turn = seats.turns.get(seat);
      if (name === 'wait' || name === 'brief') return this.next(seat, visit, name === 'brief');
      if (turn?.isHeard) {
        seats.answer(seat, name, input);
        return this.next(seat, visit);
      }
      if (!run.isWorking) throw new Refusal('Not done: the run has ended. To go on, call diagnose with followUp.');
      throw new Refusal(`Not done: it is not your turn, or you have yet to hear something. ${callWait(seat)}`);
    });
  }

  private async next(seat: string, visit: Visit, fromTheTop = false): Promise<Result | Asked> {
    const { view } = this.run;
    let isLate = false;
    const timer = setTimeout(() => ((isLate = true), this.changes.emit('change')), visit.deadline - Date.now());
    try {
      for (;;) {
        const news = this.newsFor(seat, fromTheTop, isLate) ?? view.questions.find((asked) => visit.takes?.(asked));
        if (news) return news;
        if (isLate) return { text: `${this.masked(activityOf(view))}\nThis is not finished. ${callWait(seat)}` };
        await once(this.changes, 'change', { signal: visit.signal });
      }
    } finally {
      clearTimeout(timer);
    }
  }

  private newsFor(seat: string, fromTheTop: boolean, isLate: boolean): Result | undefined {
    const { run, seats } = this;
    const turn = seats.turns.get(seat);
    if (turn) {
      if (fromTheTop) turn.rewind();
      const { text, failed } = turn.hear();
      return fromTheTop && seat !== BRAIN ? { text: `${asWorker(seat)}\n${text}` } : { text, failed };
    }
    if (seat === BRAIN)
      return run.isWorking ? this.wantedWorkers(isLate) : { text: this.masked(ending(run.view, this.howToApprove)) };
    // A worker stays while its work is checked, to take a failure back itself. But the brain may be waiting on it.
    const isAtWork = run.view.agents.some(({ id, state }) => id === seat && state === 'working');
    return !run.isWorking || (!isAtWork && seats.turns.size) ? { text: dismissal(seat) } : undefined;
  }

  /** A command that the user typed is shown to them whole, and may hold a secret. */
  private masked(text: string): string {
    return this.run.log.secrets?.mask(text) ?? text;
  }

  /** Those whose turn it is with no sub-agent there. The brain hears of each once, and again if nothing comes of it. */
  private wantedWorkers(isLate: boolean): Result | undefined {
    const { run, seats, queues } = this;
    const isUnattended = (seat: string): boolean => !queues.get(seat)?.activeCount;
    const wanted = [...seats.turns].filter(
      ([seat, turn]) => isUnattended(seat) && (isLate || (!turn.isHeard && !turn.isAnnounced)),
    );
    // Workers that can start side by side are announced together.
    const isOneComing = run.view.agents.some(
      ({ id, model, state, spend }) =>
        id !== BRAIN && isCallers(model) && state === 'working' && !spend.requests && !seats.turns.has(id),
    );
    if (!wanted.length || isOneComing) return undefined;
    for (const [, turn] of wanted) turn.isAnnounced = true;
    return { text: summons(wanted) };
  }
}
