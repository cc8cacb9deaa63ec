// What is shown of a run. The sidebar, the command line and the history all draw this.
import type { Spend } from '../models/ledger';
import type { Brief, Outcome, Plan, Review, Spec } from '../schemas/documents';
import type { AgentState, EventOf, HunkState, Role } from '../schemas/events';
import type { ModelInfo } from '../schemas/model';
import type { Proof, Verdict } from '../schemas/proof';
import type { Question } from '../schemas/questions';
import type { Sight } from '../schemas/sights';
import type { Mode } from '../schemas/task';

export const BRAIN = 'brain';

/** One tool call, in a line. */
export interface Action {
  callId: string;
  tool: string;
  subject: string;
  state: 'running' | 'done' | 'failed';
}

export interface AgentView {
  /** `brain`, or a worker's number. */
  id: string;
  role: Role;
  model: ModelInfo;
  task: string;
  state: AgentState;
  /** A request is under way. */
  thinking: boolean;
  /** The last request failed for a transient reason, and is tried again at this time. */
  retry?: { at: number; cause: string };
  /** What a worker was given or has changed: the first few, and how many in all. */
  files: string[];
  fileCount: number;
  lastAction?: Action;
  conclusion?: string;
  /** How many of a reader's quotations are not in their source. */
  unfound?: number;
  spend: Spend;
}

export const isActive = ({ state }: AgentView): boolean => ['waiting', 'working', 'asking'].includes(state);

/** Why a brief or plan is not the one that counts. */
export type SetAside = 'replaced' | 'declined';

export type Card =
  | { kind: 'user'; text: string; trace?: string; images: number }
  | { kind: 'sight'; sight: Sight }
  | { kind: 'evidence'; text: string }
  /** The brain's tool calls in a row: the latest, and how many came before them. */
  | { kind: 'actions'; actions: Action[]; earlier: number }
  /** The brain's own words, as Markdown. */
  | { kind: 'said'; text: string }
  | { kind: 'spec'; spec: Spec }
  | { kind: 'brief'; brief: Brief; setAside?: SetAside }
  | { kind: 'plan'; plan: Plan; setAside?: SetAside }
  | { kind: 'crew'; workers: string[] }
  | { kind: 'ruling'; worker: string; question: string; text: string }
  /** `holds`: it is of exactly what is now accepted or waiting. */
  | { kind: 'proof'; proof: Proof; holds: boolean }
  | { kind: 'review'; review: Review }
  /** A run's reports count from 0. */
  | { kind: 'report'; text: string; index: number }
  | { kind: 'note'; text: string };

export interface ProposalView {
  files: {
    path: string;
    movedFrom?: string;
    kind: 'changed' | 'new' | 'deleted' | 'moved';
    hunks: { id: string; line: number; removed: number; added: number; why: string; state: HunkState }[];
  }[];
}

export interface RunView {
  id: string;
  startedAt: number;
  mode: Mode;
  title: string;
  /**
   * `interrupted`: the log stops in mid-round and nothing is working on it, so it can be resumed.
   * `outdated`: it ended with a verdict, which was of other bytes than are now accepted or waiting.
   */
  status: 'running' | 'interrupted' | 'outdated' | Outcome;
  /** The one verdict that is true of what is accepted or waiting. Absent when no proof covers that. */
  verdict?: Verdict;
  /** Why it failed. */
  cause?: string;
  budgetUsd: number;
  /** The brain first. */
  agents: AgentView[];
  cards: Card[];
  questions: { id: string; question: Question }[];
  /** The command that is running now. */
  command?: Pick<EventOf<'commandStarted'>, 'command' | 'purpose' | 'at'>;
  proposal?: ProposalView;
  /** The brain's key rulings, for the briefing. */
  rulings: string[];
}

/** What is shown as it happens and never logged. */
export interface Live {
  /** The end of what each agent is writing now. */
  writing: Record<string, string>;
  copying?: { done: number; total: number };
}
