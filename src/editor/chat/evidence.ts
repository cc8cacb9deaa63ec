// What a chat already holds, as evidence for a run.
import { extname } from 'node:path';
import * as vscode from 'vscode';
import { isSecretFile } from '../../project/secrets';
import { imageSchema, type Image } from '../../schemas/model';
import type { Task } from '../../schemas/task';
import { shorten } from '../../text';
import { pathOf, placesAt } from '../paths';

export type ChatEvidence = Required<Pick<Task, 'notes' | 'images' | 'places' | 'paths'>>;

/** The brain pays for all of this on every run, so only the recent and the near is kept. */
const EARLIER_TURNS_LENGTH = 8000;
const ATTACHMENT_LENGTH = 8000;
/** What the chat attaches by itself: whatever is on screen, and instructions, which Fleet finds on its own. */
const UNASKED = /^vscode\.(implicit\.viewport|instructions|customizations|prompt\.instructions)/;

export function earlierTurns(history: vscode.ChatContext['history']): ChatEvidence['notes'] {
  const turns = history.map((turn) => {
    if (turn instanceof vscode.ChatRequestTurn) return `User: ${turn.prompt}`;
    const parts = turn.response.filter((part) => part instanceof vscode.ChatResponseMarkdownPart);
    return `Assistant: ${parts.map(({ value }) => value.value).join('')}`;
  });
  return turns.length ? [{ title: 'Earlier in the chat', text: turns.join('\n').slice(-EARLIER_TURNS_LENGTH) }] : [];
}

export async function attachments(references: readonly vscode.ChatPromptReference[]): Promise<ChatEvidence> {
  const read = await Promise.all(references.filter(({ id }) => !UNASKED.test(id)).map(readAttachment));
  return {
    notes: read.flatMap(({ notes = [] }) => notes),
    images: read.flatMap(({ images = [] }) => images),
    places: read.flatMap(({ places = [] }) => places),
    paths: read.flatMap(({ paths = [] }) => paths),
  };
}

async function readAttachment({ value, modelDescription }: vscode.ChatPromptReference): Promise<Partial<ChatEvidence>> {
  if (typeof value === 'string') return { notes: [note(modelDescription ?? 'Attached', value)] };
  if (isPasted(value)) return { images: asImages(value.mimeType, await value.data()) };
  if (value instanceof vscode.Uri) return readDocument(value);
  return value instanceof vscode.Location ? readDocument(value.uri, value.range) : {};
}

async function readDocument(uri: vscode.Uri, range?: vscode.Range): Promise<Partial<ChatEvidence>> {
  const path = pathOf(uri);
  if (isSecretFile(path ?? '') || isSecretFile(uri.path)) return {};
  const mediaType = `image/${extname(uri.path).slice(1).toLowerCase().replace('jpg', 'jpeg')}`;
  if (imageSchema.shape.mediaType.safeParse(mediaType).success)
    return { images: asImages(mediaType, await vscode.workspace.fs.readFile(uri)) };
  // The brain can read a project file by itself, and only as much as it needs.
  if (path !== undefined && !range) return { notes: [note('Attached', path || '.')], paths: path ? [path] : [] };
  const document = await vscode.workspace.openTextDocument(uri).then(undefined, () => undefined);
  const title = `Attached from ${path ?? uri.path}${range ? `:${range.start.line + 1}` : ''}`;
  return { notes: document && [note(title, document.getText(range))], places: placesAt(uri, range) };
}

/** The shape of a pasted image, whose class is not in the stable API. */
const isPasted = (value: unknown): value is { mimeType: string; data(): Thenable<Uint8Array> } =>
  value instanceof Object && 'mimeType' in value && 'data' in value && typeof value.data === 'function';

function asImages(mediaType: string, bytes: Uint8Array): Image[] {
  const { data } = imageSchema.safeParse({ mediaType, base64: Buffer.from(bytes).toString('base64') });
  return data ? [data] : [];
}

function note(title: string, text: string): ChatEvidence['notes'][number] {
  return { title, text: shorten(text, ATTACHMENT_LENGTH, 0.5) };
}
