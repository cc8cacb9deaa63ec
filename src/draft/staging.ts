import { TextFile } from '../project/text-file';
import { Refusal } from '../refusal';
import type { EditedFile } from '../schemas/events';
import { parsePlace } from '../schemas/place';
import { refuseIfMalformed } from './data-formats';
import type { Draft } from './draft';
import { applyEdits, withLineFeeds, type TextEdit } from './edits';

/** An edit as a model writes it. */
export interface Edit {
  at: string;
  old?: string;
  /** Null deletes the file. */
  new?: string | null;
  every?: boolean;
  moveTo?: string;
  why?: string;
  /** It adds a test to a file that is not a test file. */
  test?: boolean;
}

export interface StagingOptions {
  agent: string;
  /** Start from the user's files, dropping every earlier edit. */
  startOver?: boolean;
}

/** Works out what the files would be after these edits, without changing the draft. One bad edit refuses them all. */
export async function stage(draft: Draft, edits: Edit[], { agent, startOver }: StagingOptions): Promise<EditedFile[]> {
  const staged = new Map(startOver ? draft.entries.map(({ path }) => [path, draft.untouched(path)]) : []);
  const entryOf = async (path: string): Promise<EditedFile> => {
    await draft.read(path);
    return staged.get(path) ?? draft.entry(path);
  };

  const byPath = new Map<string, Edit[]>();
  for (const edit of edits) {
    const name = parsePlace(edit.at).file;
    const path = await draft.project.resolve(name);
    if ((edit.moveTo || deletesFile(edit)) && (await draft.project.isLink(name)))
      throw new Refusal(`Nothing was changed. ${name} is a link to ${path}, and links cannot be moved or deleted.`);
    byPath.set(path, [...(byPath.get(path) ?? []), edit]);
  }

  for (const [path, own] of byPath) {
    try {
      const earlier = await entryOf(path);
      const entry = changed(draft, earlier, own, agent);
      const [before, after] = [earlier, entry].map(({ blob }) => draft.load(blob, draft.encodingOf(earlier))?.text);
      if (after !== undefined) await refuseIfMalformed(path, before, after);
      staged.set(path, entry);
      const moveTo = own.find((edit) => edit.moveTo)?.moveTo;
      if (!moveTo) continue;
      const target = await draft.project.resolve(moveTo);
      if (!entry.blob) throw new Refusal('there is no such file to move.');
      if ((await entryOf(target)).blob) throw new Refusal(`${target} already exists.`);
      const movedFrom = entry.movedFrom ?? (draft.untouched(path).blob ? path : undefined);
      staged.set(target, { ...entry, path: target, movedFrom });
      staged.set(path, { path, blob: null, reasons: entry.reasons });
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(`Nothing was changed. In ${path}, ${error.message}`) : error;
    }
  }
  return [...staged.values()];
}

const isWholeFile = (edit: Edit): boolean => !edit.old && parsePlace(edit.at).from === undefined;

const deletesFile = (edit: Edit): boolean => edit.new === null && isWholeFile(edit);

function changed(draft: Draft, entry: EditedFile, edits: Edit[], agent: string): EditedFile {
  const reasons = [
    ...entry.reasons,
    ...edits.map((edit) => ({ text: withLineFeeds(edit.new || edit.old || ''), why: edit.why ?? '', test: edit.test })),
  ];
  const encoding = draft.encodingOf(entry);
  const file = draft.load(entry.blob, encoding);
  if (edits.some((edit) => parsePlace(edit.at).name))
    throw new Refusal('an edit is placed by lines or by `old`, not by name.');
  if (edits.some((edit) => edit.new === undefined && !edit.moveTo)) throw new Refusal('an edit needs `new`.');
  if (!file && !edits.every((edit) => isWholeFile(edit) && edit.new !== null))
    throw new Refusal('there is no such file.');
  if (edits.some(deletesFile)) return { path: entry.path, blob: null, reasons };

  const textEdits = edits.filter((edit) => edit.new !== undefined);
  if (!textEdits.length) return { ...entry, reasons };
  if (file?.isBinary) throw new Refusal('the content is binary.');
  const toTextEdit = ({ at, old, new: text, every }: Edit): TextEdit => {
    const { from, to } = parsePlace(at);
    const numbering = to === undefined ? 'holds' : draft.numbering(agent, entry.path, to, file!);
    if (!old && numbering !== 'holds')
      throw new Refusal('the line numbers may not be those that you saw. Quote the text to replace in `old`.');
    // Where lines have moved, the quotation says where the edit goes, and the line only tells like places apart.
    const place = numbering === 'moved' ? { near: draft.linesNow(agent, entry.path, from!, file!) } : { from, to };
    return { ...place, old, new: text ?? '', every };
  };

  const result = applyEdits(
    file ?? new TextFile(Buffer.alloc(0)),
    textEdits.map(toTextEdit),
    draft.project.secrets.mask,
  );
  // A file that is deleted and written anew is still the user's, with its encoding and line endings.
  const replaced = file ? undefined : draft.load(draft.untouched(entry.path).blob, encoding);
  const { bytes } = replaced ? applyEdits(replaced, [{ from: 1, new: result.text }]) : result;
  return { ...entry, blob: draft.log.store(bytes), reasons };
}
