import * as z from 'zod';
import { posix } from 'node:path';
import { differences } from '../../draft/hunks';
import type { Project } from '../../project/project';
import { TextFile } from '../../project/text-file';
import { isTestFile } from '../../runners/test-files';
import type { RunLog } from '../../runs/log';
import { asPattern } from '../../text';
import type { ChangedFile } from './change';
import { hasHelperName } from './test-marks';
import { layTripwires, type Position } from './tripwire';

/** A failure on the unfixed code, with the user's tests or with the change's. */
export interface SeenFailure {
  id: string;
  /** The files that may hold its assertion. */
  paths: string[];
  trace: string;
  version: 'base' | 'testsOnly';
}

export const tripwiresSchema = z.object({
  files: z.array(z.object({ path: z.string(), blob: z.string() })),
  /** The failures that have one. */
  ids: z.array(z.string()),
});
export type Tripwires = z.infer<typeof tripwiresSchema>;

/** The tests' files as the change leaves them, with a tripwire at each of these failures that a test could pass by. */
export async function tripwiresFor(
  failures: SeenFailure[],
  changed: ChangedFile[],
  project: Project,
  log: RunLog,
): Promise<Tripwires> {
  const tripwires: Tripwires = { files: [], ids: [] };
  const tests = new Set(failures.flatMap(({ paths }) => paths));
  const helpers = (await project.files()).filter(
    (path) =>
      failures.some(({ trace }) => trace.includes(path)) &&
      !tests.has(path) &&
      (isTestFile(path) || hasHelperName(path)),
  );
  for (const path of [...helpers, ...tests]) {
    const edited = changed.find((file) => file.path === path);
    const read = (blob?: string | null): TextFile | undefined =>
      blob ? new TextFile(log.blob(blob), edited!.encoding) : undefined;
    const file = edited ? read(edited.result) : await project.read(path).catch(() => undefined);
    if (!file) continue;
    // The first tripwire that a test meets would hide a second.
    const own = failures.filter(
      ({ id, paths, trace }) => !tripwires.ids.includes(id) && (tests.has(path) ? paths : trace).includes(path),
    );
    const frames = own.map(({ trace, version }) => follow(framesIn(trace, path), read(edited?.[version]), file));
    const laid = await layTripwires(path, file.text, frames, !tests.has(path));
    if (!laid?.isWired.includes(true)) continue;
    tripwires.files.push({ path, blob: log.store(Buffer.from(laid.text)) });
    tripwires.ids.push(...own.filter((_, at) => laid.isWired[at]).map(({ id }) => id));
  }
  return tripwires;
}

/** Innermost first. */
function framesIn(trace: string, path: string): Position[] {
  const frame = new RegExp(
    String.raw`(?<![\w.-])${asPattern(posix.basename(path))}(?::|", line )(\d+)(?::(\d+))?`,
    'g',
  );
  const asserts = /^(\w+\.)*Assertion(Failed)?Error\b/m.test(trace);
  const found = new Map([...trace.matchAll(frame)].map((match) => [match[0], match]));
  const inLambda = trace.match(/<lambda>.*/g)?.flatMap((text) => text.match(frame) ?? []) ?? [];
  const frames = [...found.values()].map(([place, line, column]) => ({
    line: Number(line),
    // A probe that knows no column gives the first.
    column: Number(column) > 1 ? Number(column) : undefined,
    asserts,
    isInLambda: inLambda.includes(place),
  }));
  // Node heads a crash with its line alone, and then gives the stack.
  const exact = frames.filter(({ column }) => column);
  return trace.includes('", line ') ? frames.reverse() : exact.length ? exact : frames;
}

/** Where the same lines are in a later version of the file. */
function follow(frames: Position[], from: TextFile | undefined, to: TextFile): Position[] {
  const edits = from ? differences(from.lines, to.lines) : [];
  return frames.map(({ line, ...rest }) => {
    const last = edits.findLast(({ start, removed }) => start + removed < line);
    return { line: last ? line + last.resultStart + last.added - last.start - last.removed : line, ...rest };
  });
}
