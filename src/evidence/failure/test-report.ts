import type { Project } from '../../project/project';
import { RUNNERS } from '../../runners/adapters';
import { plainOutput, readFailedTests, splitReport, withoutPassingOutput } from '../../runners/failed-tests';
import { shorten } from '../../text';
import { readTrace } from '../trace';

/** Matches the pattern as whole lines, with their ending. */
const asLines = ({ source }: RegExp): RegExp => new RegExp(`^(?:${source})$\\n?`, 'gm');

/** What says nothing about any failure. */
const NOISE = [
  // Package managers
  /> \S+@\S* \S.*\n> .*|> test\n> .*|npm (?:error|ERR!) (?:Lifecycle|code \d|path |workspace |location |command |A complete).*/,
  / ?ELIFECYCLE .*|yarn run v.*|info Visit .*|error Command failed with exit code.*/,
  // The coverage tables of Istanbul and coverage.py
  /(?:[-|]+\n)?File +\| % Stmts \|.*(?:\n.*\|.*)*|Name +Stmts +Miss .*(?:\n(?:-+|.* [\d.]+%.*))*/,
  // A dot for each test
  /(?: *[.,!]{40,}\n){2,} *[.,!]+/,
  // Node itself
  /\(node:\d+\) ExperimentalWarning: .*|(?:# )?\(Use `node --trace-.*/,
  / +(?:at )?(?:.*\()?node:[\w/]+:\d+:\d+\)?(?: \{)?| +(?:at )?[\w. ]+ \((?:<anonymous>|index \d+)\)/,
].map(asLines);

/** What test runners print around their failures. */
const BOILERPLATE = RUNNERS.flatMap(({ boilerplate = [] }) => boilerplate).map(asLines);

/** Failures after the first are described while they fit in this, and after that only named. */
const ROOM_FOR_FAILURES = 900;
const MAX_PRINTED = 600;
const MAX_CHARACTERS = 2600;
const MAX_NAMES = 5;

/**
 * A check's output as a model should get it: the failures without boilerplate, bounded. The failure of the test named
 * `first` is put first.
 */
export async function trimFailure(output: string, project: Project, first = ''): Promise<string> {
  const failed = readFailedTests(output);
  // What is boilerplate in a test report may be a plain program's whole message.
  if (!failed.length) return (await readTrace(without(NOISE, output) || output, project)).text.trim();

  const trimmed = without([...NOISE, ...BOILERPLATE], plainOutput(withoutPassingOutput(output, failed))).replace(
    /\n{2,}/g,
    '\n',
  );
  const { printed, failures } = splitReport(trimmed, failed);
  const leading = failures.filter(({ test }) => test && (test.name === first || first.endsWith(` > ${test.title}`)));
  let described = '';
  for (const failure of new Set([...leading, ...failures].map(({ text }) => text))) {
    const text = (await readTrace(withValuesOnce(failure), project)).text.trim().replace(/^not ok \d+ (?:- )?/, '');
    if (described && described.length + text.length > ROOM_FOR_FAILURES) break;
    if (!described.includes(text)) described += `${text}\n`;
  }
  const opening = (await readTrace(printed, project)).text.trim();
  const shown = `${shorten(opening, described ? MAX_PRINTED : MAX_CHARACTERS)}\n${described}`.trim();
  const unseen = failed.filter(({ title }) => !shown.includes(title)).map(({ title }) => shorten(title, 100));
  const names = `${unseen.slice(0, MAX_NAMES).join('; ')}${unseen.length > MAX_NAMES ? '; …' : ''}`;
  return unseen.length ? `${shown}\n${unseen.length} more failed: ${names}` : shown;
}

/** TAP lists an assertion's values after its message, which shows them already unless the test gave its own. */
const withValuesOnce = (failure: string): string =>
  failure.replace(/^ +(?:expected|actual):[^]{0,20000}?^ +operator: .*\n/m, (values, at: number) =>
    /\+ actual|[!=]= |deep-equal|^ +(?:Input|Error message):/m.test(failure.slice(failure.indexOf('\n'), at))
      ? ''
      : `${shorten(values.trimEnd(), MAX_PRINTED)}\n`,
  );

const without = (patterns: RegExp[], text: string): string =>
  patterns.reduce((rest, pattern) => rest.replace(pattern, ''), text).trimEnd();
