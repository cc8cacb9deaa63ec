// Many failures have few causes.
import { append } from '../../lists';
import type { Project } from '../../project/project';
import { plainOutput, readFailedTests, splitReport } from '../../runners/failed-tests';
import { newErrors } from '../../runners/gate-errors';
import { formatSelected, hasFailed, type Result } from '../../schemas/results';
import type { Group, SightOf } from '../../schemas/sights';
import { shorten } from '../../text';
import { isProductCode } from '../code/search';
import { readTrace } from '../trace';

/** Fewer failures than this are each told in full. */
export const MANY_FAILURES = 4;
const MAX_GROUPS = 20;
const FEW_GROUPS = 6;
const MAX_PLACES = 60;
const MAX_TITLE = 160;
const MAX_EXAMPLE = 300;

const PLACE = /^(?:\S+ )?\S*?\.\w+(?::\d+(?::\d+)?|\(\d+,\d+\)|:\[\d+,\d+\]|: \d+:\d+)?(?::| -)? /;
const QUOTED = /(?<!\w)(['"`]).*?\1(?!\w)/g;
const NAMES_PLACE = /\.\w+(?::|", line )\d/;
const SAYS_ERROR = /^\W*(?:E +|error: +)?[\w.]*(?:Error|Exception)\b|\bpanic/;

/** A failed test, or one error of a compiler or a linter. */
export interface Failure {
  test?: Pick<Result, 'file' | 'name'>;
  text: string;
}

/** By the runners' own results where there are any, else by what they printed. */
export function failuresIn(output: string, results: Result[] = []): Failure[] {
  const failed = results.filter(({ status, needs }) => hasFailed(status) && !needs);
  const reported = failed.filter(({ kind }) => kind !== 'step').map((test) => ({ test, text: test.message ?? '' }));
  const printed = (): Failure[] =>
    splitReport(output, readFailedTests(output))
      .failures.filter(({ test }, at, all) => test && all.findLastIndex((other) => other.test === test) === at)
      .map(({ test, text }) => ({ test, text }));
  const tests = reported.length ? reported : printed();
  const ofSteps = tests.length ? failed.flatMap(({ kind, message }) => (kind === 'step' && message) || []) : [output];
  const errors = ofSteps.flatMap((text) => newErrors('', text)).filter((line) => PLACE.test(line));
  return [...errors.map((text) => ({ text })), ...tests];
}

function titleOf({ test, text }: Failure): string {
  if (!test) return text.replace(PLACE, '');
  const lines = plainOutput(text).trim().split('\n');
  return (lines.find((line) => SAYS_ERROR.test(line)) ?? lines[0]!).trim().replace(/^E +/, '');
}

const withoutFigures = (text: string): string => text.replace(/(?<![A-Za-z\d])\d[\d.]*/g, '#');
const withoutNames = (text: string): string => withoutFigures(text).replace(QUOTED, '…');

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return [...groups.values()];
}

/** The finer grouping, unless it leaves too many groups to take in. */
function fewGroups<Item>(items: Item[], fine: (item: Item) => string, coarse: (item: Item) => string): Item[][] {
  const groups = groupBy(items, fine);
  return groups.length > FEW_GROUPS ? groupBy(items, coarse) : groups;
}

/** Errors have one cause if they say the same. */
const groupErrors = (errors: Failure[]): Failure[][] =>
  fewGroups(
    errors,
    (error) => withoutFigures(titleOf(error)),
    (error) => withoutNames(titleOf(error)),
  );

/** Tests have one cause if they fail at one line of the product. A failed assertion says less: its line or its file has to do. */
async function groupTests(tests: Failure[], project: Project): Promise<Failure[][]> {
  const framesOf = ({ text }: Failure): string[] => text.split('\n').filter((line) => NAMES_PLACE.test(line));
  // Reading a trace takes time, so it is done once for failures that begin alike.
  const alike = groupBy(tests, (each) => `${each.test!.file} ${withoutNames(titleOf(each))} ${framesOf(each)[0]}`);
  const keyed: { fine: string; coarse: string; failures: Failure[] }[] = [];
  for (const failures of alike) {
    const { test, text } = failures[0]!;
    const { origin } = await readTrace(text, project);
    const fine = origin ? `${origin.file}:${origin.line}` : (test!.file ?? '');
    const arose = origin && isProductCode(origin.file) && origin.file !== test!.file;
    keyed.push({ fine, coarse: arose ? fine : (test!.file ?? origin?.file ?? ''), failures });
  }
  const groups = fewGroups(
    keyed,
    ({ fine }) => fine,
    ({ coarse }) => coarse,
  );
  return groups.map((group) => group.flatMap(({ failures }) => failures));
}

async function describe(failures: Failure[], project: Project): Promise<Group> {
  const first = failures[0]!;
  const told = first.test ? [first] : failures.slice(0, MAX_PLACES);
  const { frames, text } = await readTrace(told.map((failure) => failure.text).join('\n'), project);
  const clip = (whole: string, most: number): string => shorten(project.secrets.mask(whole), most);
  return {
    title: clip(titleOf(first), MAX_TITLE),
    count: failures.length,
    example:
      (first.test ? `${clip(formatSelected(first.test), MAX_TITLE)}\n` : '') +
      clip(first.test ? text.trim() : first.text, MAX_EXAMPLE),
    places: first.test ? frames.slice(0, 1) : frames,
  };
}

/** `first` is the example of the largest group. */
export async function groupFailures(
  failures: Failure[],
  output: string,
  project: Project,
): Promise<{ sight: SightOf<'groups'>; first: Failure }> {
  const bySize = (groups: Failure[][]): Failure[][] => groups.sort((a, b) => b.length - a.length);
  const [errors, tests] = [failures.filter(({ test }) => !test), failures.filter(({ test }) => test)];
  // What does not compile may be why the tests fail.
  const all = [...bySize(groupErrors(errors)), ...bySize(await groupTests(tests, project))];
  const groups = await Promise.all(all.slice(0, MAX_GROUPS).map((group) => describe(group, project)));
  const isCut = errors.length > 0 && /^\[… \d+ lines left out …\]$/m.test(output);
  return { sight: { kind: 'groups', groups, others: all.slice(MAX_GROUPS).flat().length, isCut }, first: all[0]![0]! };
}
