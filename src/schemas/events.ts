import * as z from 'zod';
import { commandResultSchema } from './command-result';
import { briefSchema, outcomeSchema, planSchema, reportSchema, reviewSchema, specSchema } from './documents';
import { evidenceSchema } from './evidence';
import {
  modelInfoSchema,
  effortSchema,
  imageSchema,
  replyBlockSchema,
  toolDefinitionSchema,
  usageSchema,
} from './model';
import { proofSchema } from './proof';
import { answerSchema, questionSchema } from './questions';
import { commandSchema, modeSchema, taskSchema } from './task';
import { variants } from './variants';

/** Raise this, and add a migration, whenever a stored run would no longer parse or would mean something else. */
export const FORMAT = 2;

const event = variants('type', { at: z.number(), key: z.string().optional() });

const agent = z.string();
/** The name of stored bytes, or null where there is no file. */
const blob = z.string().nullable();
const bill = { usage: usageSchema.optional(), usd: z.number().optional() };

const takenFileSchema = z.object({ path: z.string(), encoding: z.string(), blob });
export const editedFileSchema = z.object({
  path: z.string(),
  blob,
  movedFrom: z.string().optional(),
  /** Each piece of new text, why it was written, and whether its author called it a test. */
  reasons: z.array(z.object({ text: z.string(), why: z.string(), test: z.boolean().optional() })),
});
export type EditedFile = z.infer<typeof editedFileSchema>;

/** Lines count from 0: `removed` lines at `start` of the base give way to `added` lines at `resultStart` of the result. */
const hunkSchema = z.object({
  id: z.string(),
  start: z.number(),
  removed: z.number(),
  resultStart: z.number(),
  added: z.number(),
  why: z.string(),
});
export type Hunk = z.infer<typeof hunkSchema>;

/** A new, deleted or moved file has one hunk, which stands for all of it. */
const proposedFileSchema = z.object({
  path: z.string(),
  movedFrom: z.string().optional(),
  encoding: z.string(),
  base: blob,
  result: blob,
  hunks: z.array(hunkSchema),
});
export type ProposedFile = z.infer<typeof proposedFileSchema>;

export const unreadSchema = z.array(
  z.object({ source: z.string(), why: z.string(), isNoMaterial: z.boolean().optional() }),
);

/** `seen` names the blob of its observation, and `tree` is a digest of the project that it ran on. */
const firstRunSchema = commandSchema.extend({
  result: commandResultSchema,
  seen: z.string().optional(),
  tree: z.string().optional(),
});
export type FirstRun = z.infer<typeof firstRunSchema>;

const hunkStateSchema = z.enum(['pending', 'accepted', 'rejected']);
export type HunkState = z.infer<typeof hunkStateSchema>;

/** What an agent is for. A builder changes code, a tester only adds tests, and a reader only reads. */
const roleSchema = z.enum(['brain', 'builder', 'tester', 'reader']);
export type Role = z.infer<typeof roleSchema>;

/** What an agent is told at the start of its turn. */
export const promptSchema = z.object({
  text: z.string(),
  /** Text that comes first, and that other agents get too. */
  shared: z.string().optional(),
  images: z.array(imageSchema).optional(),
  effort: effortSchema.optional(),
});
export type Prompt = z.infer<typeof promptSchema>;

const agentStateSchema = z.enum(['waiting', 'working', 'asking', 'done', 'stopped', 'failed']);
export type AgentState = z.infer<typeof agentStateSchema>;

/** An event with a `key` is the result of a step: a resumed run returns it instead of taking the step again. */
export const eventSchema = z.discriminatedUnion('type', [
  // The run and its rounds
  event('started', { format: z.number(), task: taskSchema, brain: modelInfoSchema, budgetUsd: z.number() }),
  event('roundStarted', { kind: z.enum(['work', 'recheck']) }),
  event('resumed', {}),
  event('roundEnded', {
    outcome: outcomeSchema,
    /** Why it failed. */
    cause: z.string().optional(),
    /** The run that should take over. */
    successor: z.object({ mode: modeSchema, brain: z.string() }).optional(),
  }),
  event('noted', { text: z.string() }),
  /** A value that the course of a run depends on, and that would differ if it were worked out again. Its step has its schema. */
  event('remembered', { value: z.unknown().optional() }),

  // The user
  event('userSaid', { text: z.string(), images: z.array(imageSchema).optional() }),
  event('asked', { id: z.string(), question: questionSchema }),
  /** With no answer, the question was withdrawn. */
  event('answered', { id: z.string(), answer: answerSchema.optional() }),
  event('budgetRaised', { budgetUsd: z.number() }),

  // Agents and their conversations
  event('joined', {
    agent,
    role: roleSchema,
    model: modelInfoSchema,
    system: z.string(),
    tools: z.array(toolDefinitionSchema),
    task: z.string(),
    files: z.array(z.string()),
  }),
  event('modelChanged', { agent, model: modelInfoSchema }),
  event('stateChanged', { agent, state: agentStateSchema, conclusion: z.string().optional() }),
  event('told', {
    agent,
    ...promptSchema.shape,
    /** How many of the user's messages the brain has heard with this one. */
    heard: z.number().optional(),
  }),
  event('requested', { agent }),
  event('replied', { agent, blocks: z.array(replyBlockSchema), cutOff: z.boolean(), ...bill }),
  event('requestFailed', { agent, cause: z.string(), retryAt: z.number().optional(), whole: z.boolean(), ...bill }),
  event('called', {
    agent,
    callId: z.string(),
    text: z.string(),
    failed: z.boolean(),
    delivered: z.unknown().optional(),
  }),

  // What the run found and decided
  event('evidence', {
    evidence: evidenceSchema,
    check: firstRunSchema.optional(),
    /** The command that starts the project's server, as the user has allowed it. */
    serve: z.string().optional(),
  }),
  /** A run of the project's tests on the user's code, made while the brain was at work. */
  event('baseline', { check: firstRunSchema }),
  event('spec', { spec: specSchema }),
  event('brief', { brief: briefSchema }),
  event('plan', { plan: planSchema }),
  event('ruling', { worker: agent, question: z.string(), text: z.string() }),
  event('review', { review: reviewSchema }),
  event('proof', { proof: proofSchema }),
  /** Which proof, counted from 0, is of exactly what is now accepted or waiting. With none, no verdict holds. */
  event('covered', { proof: z.number().optional() }),
  /** What became of each source in one wave of reading. */
  event('accounted', { read: z.array(z.string()), skipped: unreadSchema, failed: unreadSchema }),
  event('report', { report: reportSchema }),

  // Commands
  event('commandStarted', {
    id: z.string(),
    command: z.string(),
    purpose: z.enum(['reproduce', 'bisect', 'baseline', 'before', 'after', 'suite', 'gate', 'agent']),
  }),
  event('commandEnded', { id: z.string(), result: commandResultSchema, seen: z.string().optional() }),

  // Files
  event('taken', { file: takenFileSchema }),
  /** An agent has seen this version's line numbers. */
  event('shown', { agent, path: z.string(), blob: z.string() }),
  event('edited', { agent, files: z.array(editedFileSchema) }),
  /** The draft starts again from these files. Any proposal is withdrawn. */
  event('takenAfresh', { taken: z.array(takenFileSchema), edited: z.array(editedFileSchema), news: z.string() }),
  event('proposed', { files: z.array(proposedFileSchema) }),
  event('decided', { hunks: z.array(z.string()), state: hunkStateSchema }),
  /** The user has given these proposed files other names. Each is known by its first hunk. */
  event('renamed', {
    files: z.array(proposedFileSchema.pick({ path: true, movedFrom: true }).extend({ hunk: z.string() })),
  }),
]);

export type RunEvent = z.infer<typeof eventSchema>;
/** It is part of the brain's answer to a worker's question, and of no turn of the brain's own. */
export const isAside = ({ key }: RunEvent): boolean => !!key?.includes('/ruling.');

export type EventType = RunEvent['type'];
export type EventOf<Type extends EventType> = Extract<RunEvent, { type: Type }>;
export type Fields<Type extends EventType> = Omit<EventOf<Type>, 'type' | 'at' | 'key'>;
