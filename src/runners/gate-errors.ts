import { append } from '../lists';
import { plainOutput } from './failed-tests';

const FILE = String.raw`(?:[A-Za-z]:)?[^\s:"'\x60|][^:"\x60|]*?\.[A-Za-z]\w*`;
const POSITION = String.raw`(?::\d+(?::\d+)?|\(\d+,\d+\)|:\[\d+,\d+\])`;

/** A file on a line of its own, which the errors below it are about: ESLint, Node, Python, Biome, webpack. */
const HEADING = new RegExp(
  String.raw`^(?:(?![^/\\]* )(${FILE})(?::\d+)?$| *File "(.+)", line \d|(${FILE})${POSITION}? \S.* ━|ERROR in (\S+)(?: [\d:-]+)?$)`,
);
/** A file below the message that is about it: rustc, Ruff, Oxlint, esbuild. */
const POINTER = new RegExp(String.raw`^ *(?:--> |[╭,][─-]\[| {4}(?=.*:$))(${FILE})${POSITION}[\]:]?$`);
const WITH_PLACE = new RegExp(String.raw`^ *(?:vet: |\[\w+\] )?${FILE}${POSITION}(?::| -|(?<=\]))\s+(?=\S)`);
const UNDER_HEADING = /^ *\d+:\d+ +(?=\S)/;

const SAYS_ERROR =
  /(?<![\w./'"`-])(?:\w*Error|error|ERROR|[Ff]atal|FATAL)(?![\w/-]|\.\w)|^ *[×✖✘] |undefined reference/;
const SAYS_WARNING = /^\W*(?:warn(?:ing)?|note|info(?:rmation)?|hint|help)\b|^ *[⚠!] /i;

/** Lines that may hold the word "error" and report none. */
const NOISE = [
  // Quoted source, the marks under it, and stack frames.
  /^ *>? *\d* *[|│╵]|^ *[\^~]+$|^ +at /,
  // A package manager's echo of its script, and what it or make adds when a step fails.
  /^[>$] |^npm (error|ERR!)|ELIFECYCLE|ERR_PNPM_RECURSIVE|^error Command failed|^error: script "|^g?make(\[\d+\])?: \*\*\* \[/,
  // Totals.
  /^(?!.*\d[:)\]]).*\b(\d+|no) (previous )?(errors?|problems?)\b|^Errors +Files|^error: (could not compile|aborting)/i,
  /^(For more information about|Some errors have detailed)/,
];

/** How a task runner marks each line with its package: Turborepo, pnpm. */
const TASK_PREFIX = /^[\w@./-]+(?::| )(?:lint|build|compile|check|tsc|type[\w-]*|test(?=:))[\w:-]*:(?: |$)/;

const taskOf = (line: string): string => TASK_PREFIX.exec(line)?.[0].replace(/:$/, ': ') ?? '';

/** The errors of a gate's output that it did not report before. Places within a file and other numbers do not count. */
export function newErrors(before: string, after: string): string[] {
  const old = errorsIn(before);
  return [...errorsIn(after)].flatMap(([identity, lines]) => {
    const known = old.get(identity) ?? [];
    // Of several alike, one that is where it was is the least likely to be the new one.
    const likeliestLast = lines.toSorted((a, b) => Number(known.includes(b)) - Number(known.includes(a)));
    return likeliestLast.slice(known.length);
  });
}

const AS_GREP = new RegExp(String.raw`^${FILE}:\d+:\D`);
const SETTINGS = /([jt]sconfig[\w.-]*\.json|\.(toml|ini|cfg))[:(]/;

/** Whether it points at a line of source, which a tool that could not start never does. */
export const placesErrors = (output: string): boolean =>
  plainOutput(output)
    .split('\n')
    .map((line) => line.replace(TASK_PREFIX, ''))
    .filter((line) => !SETTINGS.test(line) && !NOISE.some((noise) => noise.test(line)))
    .some((line) => [WITH_PLACE, UNDER_HEADING, POINTER, AS_GREP].some((place) => place.test(line)));

/** Each error as one line that names its file, grouped by what stays the same when the code moves. */
function errorsIn(output: string): Map<string, string[]> {
  // Tasks that run side by side mix their lines differently each time.
  const byTask = new Map<string, string[]>();
  for (const line of plainOutput(output).split('\n')) append(byTask, taskOf(line), line);
  const marked = [...byTask.values()].flat();
  const lines = marked.map((line) => line.replace(TASK_PREFIX, ''));
  const errors = new Map<string, string[]>();
  let heading: string | undefined;
  for (const [index, line] of lines.entries()) {
    const place = WITH_PLACE.exec(line)?.[0];
    const named = place ? undefined : HEADING.exec(line)?.slice(1).find(Boolean);
    heading = named ?? (taskOf(marked[index]!) === taskOf(marked[index - 1] ?? '') ? heading : undefined);
    const [next = '', afterNext = ''] = lines.slice(index + 1, index + 3);
    const isQuotedSource = /^[\s\d]*[\^~]+$/.test(next) && !place;
    if (!line || named || isQuotedSource || NOISE.some((noise) => noise.test(line))) continue;

    const position = place ?? UNDER_HEADING.exec(line)?.[0];
    if (SAYS_WARNING.test(line.slice(position?.length)) || /^\[WARN/.test(line)) continue;
    const pointer = POINTER.exec(next || afterNext)?.[1];
    if (!position && !pointer && !SAYS_ERROR.test(line)) continue;

    // An error that is flush left ends a list of indented ones, so a heading does not reach beyond it.
    const file = place ? undefined : (pointer ?? heading);
    if (!position && /^\S/.test(line)) heading = undefined;
    const text = taskOf(marked[index]!) + (file ? `${file}: ` : '') + line.trim().replace(/\s+/g, ' ');
    append(errors, withoutNumbers(text), text);
  }
  return errors;
}

/** Digits within a name, as in `TS2345`, `step2` or `2.ts`, stay. */
const withoutNumbers = (text: string): string =>
  text.replace(/(?<![\w/'"`.-])\d+(?:[.-]\d+)*(?: ?m?s\b)?(?![\w/-]|\.[A-Za-z])/g, '#');
