import { posix } from 'node:path';
import * as z from 'zod';
import type { Draft } from '../../draft/draft';
import { outline, type Definition } from '../../evidence/code/outline';
import { relativesOf } from '../../evidence/code/relatives';
import { Sources, type LineRange, type Section } from '../../evidence/code/source';
import { folderMap } from '../../project/folder-map';
import { messageOf, Refusal } from '../../refusal';
import { parsePlace, type Place } from '../../schemas/place';
import { unseenInstructions } from '../instructions';
import { tool, type Tool } from '../tool';
import { eachPlace } from './edit-input';
import { findNamed, suggestNames } from './named';
import { MAX_LINES, numbered, proseIn, stretchOfLine } from './numbered';
import { noteSeen } from './seen';

const MAX_PLACES = 12;
const MAX_CHARACTERS = 40_000;
const FOLDER_LINES = 60;
const ALLOWANCE = 300_000;

type NamedPlace = ReturnType<typeof parsePlace>;

interface Reading {
  /** An agent that edits also gets the project's instructions for what it reads. */
  edits: boolean;
  /** How many characters of tool results it may have had in this round before it is told to stop sweeping (R8). */
  allowance?(): number;
  /** The lines of what is not a text file of the project. */
  otherSource?(name: string): Promise<string[] | undefined>;
}

export function readTool(draft: Draft, reading: Reading): Tool {
  const places = z.array(z.string()).min(1).max(MAX_PLACES, `Read at most ${MAX_PLACES} places, aimed at a question.`);
  const read = tool(
    'read',
    'Each place is file#function, file:7-9, :30-45 (same file) or a folder.',
    z.object({ places: places.overwrite(eachPlace) }),
    async (input, { agent, thread }) => {
      const left = (reading.allowance?.() ?? ALLOWANCE) - draft.log.state.agent(agent).readThisRound;
      if (left <= 0)
        throw new Refusal('You have read as much as you may. Deliver what you have, or say what you lack.');

      let text = '';
      for (const name of input.places) {
        const isFull = text.length > Math.min(left, MAX_CHARACTERS);
        if (!isFull) await draft.seekRelease(thread, parsePlace(name).file);
        text += `${isFull ? `${name}: not read, as this call is full.` : await show(agent, parsePlace(name))}\n`;
      }
      const files = input.places.map((name) => parsePlace(name).file).filter((path) => draft.wasShown(path));
      return (text + (reading.edits ? await unseenInstructions(draft, agent, files) : '')).trimEnd();
    },
  );
  return { ...read, onlyLooks: true };

  async function show(agent: string, place: Place): Promise<string> {
    const { file, from = 1, to } = place;
    const other = await reading
      .otherSource?.(file)
      .then((lines) => lines && numbered(file, lines, from, to ?? lines.length), messageOf);
    return other ?? readPlace(draft, agent, place);
  }
}

/** A place with its line numbers, or why it cannot be shown. */
export const readPlace = (draft: Draft, agent: string, place: NamedPlace): Promise<string> =>
  excerpt(draft, agent, place).catch(messageOf);

async function excerpt(
  draft: Draft,
  agent: string,
  { file: name, from, to, column, name: wanted }: NamedPlace,
): Promise<string> {
  const path = await draft.project.resolve(name);
  if (await draft.project.isFolder(path)) {
    const inside = (await draft.project.files()).filter((file) => !path || file.startsWith(`${path}/`));
    return folderMap(inside, FOLDER_LINES) || `${name} holds only ignored files.`;
  }
  const file = await draft.show(agent, path);
  if (!file) {
    // Showing the one file that can be meant saves a turn. Its line numbers would be another file's.
    const similar = await lookAlikes(draft, path);
    const meant =
      wanted && similar.length === 1 ? `\n${await excerpt(draft, agent, { file: similar[0]!, name: wanted })}` : '';
    throw new Refusal(`${name} does not exist.${meant || (similar.length ? ` There is: ${similar.join(', ')}` : '')}`);
  }
  if (file.isBinary) throw new Refusal(`${name} is binary.`);
  // Masked as a whole, because a range could start in the middle of a private key.
  const lines = draft.project.secrets.mask(file.lines.join('\n')).split('\n');
  const functions = await outline(path, file.text);
  const reader = draft.log.state.agent(agent);
  // Only the brain's tokens are worth saving, and it can ask for a folded stretch by its lines.
  const prose = reader.role === 'brain' && functions.length ? proseIn(lines, functions) : undefined;
  const linesRead = draft.linesReadBy(agent, file);
  const render = ({ startLine, endLine }: LineRange): string => {
    const folded = prose?.filter((range) => range.startLine > startLine || range.endLine < endLine);
    return numbered(path, lines, startLine, endLine, folded, (number, text) => {
      noteSeen(reader, path, number, text);
      linesRead.add(number);
    });
  };
  if (from !== undefined && column) return stretchOfLine(path, lines, from, column);
  if (from !== undefined) return render({ startLine: from, endLine: to ?? from });
  if (!wanted && (lines.length <= MAX_LINES || !functions.length))
    return render({ startLine: 1, endLine: lines.length });

  if (!wanted) {
    const index = functions.slice(0, 150).map((span) => `${span.name} ${span.startLine}-${span.endLine}`);
    return `${path} (${lines.length} lines) is too long to read whole. It has: ${index.join(', ')}`;
  }

  const named = await findNamed(path, file.text, functions, wanted);
  if (!named.length) return `${path} defines no ${wanted}.${suggestNames(lines, functions, wanted)}`;
  const shown = named.slice(0, 8).map(render);
  const only = named.length === 1 && functions.find((definition) => definition === named[0]);
  return [...shown, ...(prose && only ? await relativesLine(draft, path, only) : [])].join('\n');
}

/** What a search for the function would have been made to learn. */
async function relativesLine({ project }: Draft, path: string, definition: Definition): Promise<string[]> {
  const { callers, twins } = await relativesOf(new Sources(project, new AbortController().signal), path, definition);
  const list = (title: string, sections: Section[]): string[] =>
    sections.length
      ? [`${title}: ${sections.map(({ file, name }) => `${file === path ? '' : file}#${name}`).join(', ')}`]
      : [];
  return [...list('Callers', callers), ...list('Twins', twins)];
}

async function lookAlikes(draft: Draft, path: string): Promise<string[]> {
  const files = (await draft.project.files()).filter((file) => file !== path);
  const sameName = files.filter((file) => posix.basename(file) === posix.basename(path));
  const sameStem = files.filter((file) => posix.parse(file).name === posix.parse(path).name);
  return (sameName.length ? sameName : sameStem).slice(0, 5);
}
