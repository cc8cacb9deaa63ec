// A title may hold a time, a row's number or the very value that is being fixed. The test is still the same one.
import { hasFailed, type Result } from '../../schemas/results';
import type { ChangedFile } from '../change/change';
import { resultIn, selects, type CheckRun } from './facts';

const WORD = /[\p{L}_]+\d*|\d+(?:\.\d+)*/gu;
const RANDOM = /\S*\d\S*\d\S*\d\S*/g;

/** The run, with each test that is new only in its title called what `original` calls it. */
export function withTitlesOf(original: CheckRun, run: CheckRun, files: ChangedFile[]): CheckRun {
  const { scope } = run;
  const onlyIn = (one: CheckRun, other: CheckRun): Result[] =>
    one.results.filter((result) => result.kind === 'test' && !resultIn(other, result));
  const come = new Set(onlyIn(run, original).filter(({ name }) => !scope?.some((asked) => asked.name === name)));
  const titles = new Map<Result, string>();
  for (const gone of come.size ? onlyIn(original, run) : []) {
    if (scope && !selects(scope, gone)) continue;
    const limit = isFailingRow(gone, original) ? wordsOf(gone.name).length : Infinity;
    const [nearest] = [...come]
      .filter(({ file }) => file === gone.file)
      .map((twin) => ({ twin, distance: distanceOf(gone, twin, files) }))
      .filter(({ distance }) => distance < limit)
      .sort((a, b) => a.distance - b.distance);
    if (nearest && come.delete(nearest.twin)) titles.set(nearest.twin, gone.name);
  }
  return { ...run, results: run.results.map((result) => ({ ...result, name: titles.get(result) ?? result.name })) };
}

/** Whether a test that is gone lives on in its file: in another group, or as the rows of a table. */
export function livesOn(gone: Result, original: CheckRun, run: CheckRun): boolean {
  const title = ` > ${gone.name.split(' > ').at(-1)}`;
  const isHeir = ({ file, name }: Result): boolean =>
    file === gone.file && ` > ${name.replace(/(?!^)\[.*/s, '')}`.endsWith(title);
  return run.results.some((test) => test.status === 'passed' && isHeir(test) && !resultIn(original, test));
}

/** One of a table's rows, which a fix to the table could swap for an easier one. Only a row's number may change then. */
function isFailingRow(gone: Result, { results }: CheckRun): boolean {
  const isSibling = (other: Result): boolean =>
    other !== gone && other.file === gone.file && distanceOf(gone, other, []) < Infinity;
  return hasFailed(gone.status) && results.some(isSibling);
}

/** Infinite for another test. */
function distanceOf(gone: Result, twin: Result, files: ChangedFile[]): number {
  const [old, fresh] = [wordsOf(gone.name), wordsOf(twin.name)];
  const swaps = old.flatMap((was, at) => (was === fresh[at] ? [] : { was, is: fresh[at] ?? '' }));
  const worded = swaps.filter(({ was, is }) => withoutFigures(was) !== withoutFigures(is));
  const isFixedValue = ({ was, is }: (typeof swaps)[number]): boolean =>
    files.some(
      ({ removedText, fixLines }) => removedText.includes(was) && fixLines.some(({ text }) => text.includes(is)),
    );
  // A row's number, as in `args0`, says less of which test it is than a value does.
  if (old.length === fresh.length && (!worded.length || (swaps.length === 1 && isFixedValue(swaps[0]!))))
    return swaps.reduce((sum, { was }) => sum + (/^\D+\d/.test(was) ? 1 : old.length), 0);
  if (gone.status !== twin.status || hasFailed(gone.status)) return Infinity;
  const edit = files.find(({ path }) => path === gone.file);
  const isRandom = !edit?.rewritesTests && gone.name.replace(RANDOM, '') === twin.name.replace(RANDOM, '');
  return isRandom ? Number.MAX_VALUE : Infinity;
}

const wordsOf = (title: string): string[] => title.match(WORD) ?? [];
const withoutFigures = (word: string): string => word.replace(/[\d.]/g, '');
