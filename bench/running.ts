// Bugs that are not a red test: how near the evidence comes to the fault, with no model.
// The folder is laid out as in cases.ts. Each `case.json` also has its `row` and `check`, and where the row calls for
// them, `serve`, `good` and the `culprit` commit.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { countTokens } from '@anthropic-ai/tokenizer';
import { isTestFile } from '../src/runners/test-files';
import { runFleet } from '../test/support/command-line';
import { touchesFix } from './bugs';
import { readCases } from './cases';
import { mean, printTable } from './table';

const FIRST_FEW = 3;

async function measure(bug) {
  const home = mkdtempSync(join(tmpdir(), 'fleet-bench-'));
  const flags = ['check', 'serve', 'good'].flatMap((name) => (bug[name] ? [`--${name}`, bug[name]] : []));
  const started = performance.now();
  const { stdout } = await runFleet(['evidence', bug.report, ...flags, '--json'], {
    cwd: join(bug.folder, 'project'),
    env: { FLEET_HOME: home },
  });
  const seconds = (performance.now() - started) / 1000;
  rmSync(home, { recursive: true, force: true });

  const { excerpts, index, text, sights = [] } = JSON.parse(stdout);
  const shown = excerpts.filter(({ file }) => !isTestFile(file));
  // A long function is shown in part, and listed as well.
  const isListed = (excerpt) =>
    index[0]?.file === excerpt.file && index[0].startLine <= excerpt.startLine && excerpt.endLine <= index[0].endLine;
  const places = [...shown.filter((excerpt) => !isListed(excerpt)), ...index];
  const bisection = sights.find(({ kind }) => kind === 'bisection');
  const isFound = bisection?.commits.length === 1 && bug.culprit.startsWith(bisection.commits[0].hash);
  return {
    ...bug,
    rank: places.findIndex((place) => touchesFix(bug, place)) + 1 || Infinity,
    seen: sights.map(({ kind }) => kind).join(', '),
    culprit: bisection ? `${isFound ? 'found' : 'missed'} in ${bisection.runs} runs` : '',
    tokens: countTokens(text),
    seconds,
  };
}

export async function run({ reports, cases }) {
  if (!reports) return console.log('Skipped: it needs --reports.');
  const results = [];
  for (const bug of readCases(reports, cases).filter(({ row }) => row)) results.push(await measure(bug));
  const hits = results.filter(({ rank }) => rank <= FIRST_FEW).length;
  printTable(
    ['Row', 'Seen', 'Rank of the fault', 'Culprit', 'Tokens', 'Seconds'],
    [
      ...results.map((r) => [r.row, r.seen, r.rank, r.culprit, r.tokens, r.seconds.toFixed(1)]),
      [
        'All',
        '',
        `${hits} of ${results.length} in the first ${FIRST_FEW}`,
        '',
        mean(results.map((r) => r.tokens)).toFixed(0),
        '',
      ],
    ],
  );
}
