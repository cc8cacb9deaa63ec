// The one table of what the sidebar's page and the extension say to each other.
import * as z from 'zod';
import type { RunSummary } from '../runs/history';
import type { Live, RunView } from '../runs/view';
import { placeSchema } from '../schemas/documents';
import { imageSchema } from '../schemas/model';
import { answerSchema } from '../schemas/questions';
import { modeSchema, type Mode } from '../schemas/task';
import { variants } from '../schemas/variants';

const intent = variants('type', {});

const hunks = z.array(z.string());
const message = { text: z.string(), images: z.array(imageSchema) };

export const intentSchema = z.discriminatedUnion('type', [
  intent('ready', {}),
  /** The keyboard has come to the page, or has left it. */
  intent('focus', { hasKeyboard: z.boolean() }),
  /** Starts a run, or speaks to the brain of the one that is open. */
  intent('send', { ...message, mode: modeSchema }),
  /** The user has changed what is in the box. */
  intent('edited', { text: z.string(), mode: modeSchema }),
  intent('pickBrain', { id: z.string() }),
  intent('findFiles', { query: z.string() }),
  /** The button of the current obstacle. */
  intent('fixObstacle', {}),
  /** Drops the request that waits behind it. */
  intent('cancel', {}),

  /** `typed` is what the input box holds, where that bears on the question too. */
  intent('answer', { id: z.string(), answer: answerSchema, typed: z.object(message).optional() }),
  /** What the editor can do about a question. */
  intent('aid', { id: z.string() }),
  intent('stop', {}),
  intent('stopWorker', { id: z.string() }),
  intent('skipCheck', {}),
  intent('resume', {}),
  intent('retry', {}),
  /** Goes on here with a run that another window has. */
  intent('takeOver', {}),
  intent('strongerBrain', {}),
  /** A new run from what this one has ruled out, with the same brain. */
  intent('continueAfresh', {}),

  intent('openPlace', { place: placeSchema }),
  intent('openOutput', { blob: z.string(), title: z.string() }),
  intent('openReport', { index: z.number() }),

  intent('showHunk', { id: z.string() }),
  intent('showDiff', { path: z.string() }),
  intent('accept', { hunks }),
  intent('reject', { hunks }),
  intent('revert', {}),
  intent('stillBroken', {}),
  intent('recheck', {}),

  intent('closeHistory', {}),
  intent('openRun', { id: z.string() }),
  intent('exportRun', { id: z.string() }),
  intent('deleteRun', { id: z.string() }),
]);
export type Intent = z.infer<typeof intentSchema>;

export interface SidebarState {
  run?: RunView;
  /** Another window is at work on it, so its questions cannot be answered here. */
  isElsewhere?: boolean;
  /** Shown in place of the run while it is set. */
  history?: RunSummary[];
  /** The open run's pending hunks that no longer fit the user's files. */
  conflicts: string[];
  /** The open run has put something in the user's files, in this round or an earlier one. */
  hasApplied?: boolean;
  /** The label of a model that could take over a run that ended unproven. */
  strongerBrain?: string;
  brain: string;
  brains: { id: string; label: string; group: string }[];
  /** Why nothing can start, in one sentence, with the label of the button that fixes it. */
  obstacle?: {
    text: string;
    button: string;
    /** The start of the request that will go out once it is gone. */ waiting?: string;
  };
  /** Something that always needs saying, such as that the model is a scripted stand-in. */
  banner?: string;
}

export type ToPage =
  | { type: 'state'; state: SidebarState }
  | { type: 'live'; live: Live }
  /** The text of the last `send` was taken, so the box may be cleared. Until then the page keeps it. */
  | { type: 'sent' }
  /** Focuses the input box, adding any text to what is there. */
  | { type: 'compose'; mode?: Mode; text?: string }
  | { type: 'files'; query: string; paths: string[] };
