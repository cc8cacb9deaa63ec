import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { countTokens } from '@anthropic-ai/tokenizer';
import { gatherEvidence } from '../src/evidence/gather';
import { PrivateCopy } from '../src/project/copy/private-copy';
import { Project } from '../src/project/project';
import { ripgrep } from '../src/project/ripgrep';
import { isTestFile } from '../src/runners/test-files';
import { prepareBugs, touchesFix } from './bugs';
import { readCases } from './cases';
import { mean, printTable } from './table';

const MANY_FILES = 50_000;
const { signal } = new AbortController();

const open = (folder) => Project.open([{ name: 'project', folder }]);

async function timed(work) {
  const start = performance.now();
  return [await work(), (performance.now() - start) / 1000];
}

async function inTempFolder(use) {
  const folder = mkdtempSync(join(tmpdir(), 'fleet-bench-'));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function measure(bug, project, copy?) {
  const runs = [];
  const run = async (command, env) => {
    const [result, seconds] = await timed(() => copy.run(command, { env, signal, timeLimitSeconds: 120 }));
    runs.push(seconds);
    return result;
  };
  const check = copy && {
    command: 'npm test',
    copyRoots: copy.roots,
    run,
    observe: async () => ({ ...(await run('npm test')), results: [] }),
  };
  const [{ evidence }, seconds] = await timed(() => gatherEvidence({ project, problem: bug.report, check, signal }));
  const places = [...evidence.excerpts.filter(({ file }) => !isTestFile(file)), ...evidence.index];
  const [plain = 0, probed = 0] = runs;
  return {
    rank: places.findIndex((place) => touchesFix(bug, place)) + 1 || Infinity,
    tokens: countTokens(evidence.text),
    seconds: seconds - plain - probed,
    plain,
    probed,
  };
}

const measureWithCheck = (bug) =>
  inTempFolder(async (home) => {
    const project = await open(bug.folder);
    const copy = new PrivateCopy(project.roots, home);
    await copy.sync({ unsaved: new Map(), signal, confirmLarge: async () => true });
    return measure(bug, project, copy).finally(() => copy.release());
  });

function printResults(groups) {
  const rows = groups.map(([label, results]) => {
    const within = (limit) => `${results.filter(({ rank }) => rank <= limit).length} of ${results.length}`;
    const seconds = results.map((result) => result.seconds);
    const tokens = mean(results.map((result) => result.tokens)).toFixed(0);
    const time = `${mean(seconds).toFixed(2)} (${Math.max(...seconds).toFixed(2)})`;
    return [label, within(Number.MAX_VALUE), within(5), tokens, time];
  });
  printTable(
    ['Given', 'Fixed function listed', 'Among the first five', 'Mean tokens', 'Own seconds, mean (most)'],
    rows,
  );
}

/** Only totals are printed, so that nothing is learnt about a case of the unseen half. */
async function onReports(folder, wanted = 'tuning,unseen') {
  const groups = [];
  for (const group of wanted.split(',')) {
    const results = [];
    for (const each of readCases(folder, group))
      results.push(await measure(each, await open(join(each.folder, 'project'))));
    if (results.length) groups.push([`the report alone, ${group}`, results]);
  }
  printResults(groups);
  console.log();
}

async function onBugs(bugs) {
  const [checked, searched] = [[], []];
  for (const bug of prepareBugs(bugs)) {
    checked.push(await measureWithCheck(bug));
    searched.push(await measure(bug, await open(bug.folder)));
  }
  printResults([
    ['the report and `npm test`', checked],
    ['the report alone', searched],
  ]);
  const ratio = mean(checked.map(({ probed }) => probed)) / mean(checked.map(({ plain }) => plain));
  console.log(`\nThe probed run takes ${ratio.toFixed(1)} times as long as the plain one.\n`);
}

/** Every file uses the report's common words, and one has its rare word. */
async function onManyFiles(folder) {
  const step = (n) =>
    `export function step${n}(order, options) {\n  const total = order.items.length * ${n};\n  return options.round(total);\n}\n`;
  for (let n = 0; n < MANY_FILES; n++) {
    mkdirSync(join(folder, `area${n % 500}`), { recursive: true });
    writeFileSync(join(folder, `area${n % 500}`, `part${n}.js`), [n, n + 1, n + 2].map(step).join('\n'));
  }
  writeFileSync(join(folder, 'area7', 'rebate.js'), 'export const applyVoucher = (order) => order.total - 1;\n');

  const [, baseline] = await timed(() => ripgrep(['--count', 'absent'], folder).next());
  const problem = 'The total of an order with several items is not rounded when the options hold a voucher';
  console.log('| In 50,000 files | Seconds | Times one ripgrep search | First suspect |\n|---|---|---|---|');
  for (const [label, trace] of [
    ['the report alone', undefined],
    ['with a trace', 'TypeError: no items\n    at step7 (/srv/app/area7/part7.js:2:3)'],
  ]) {
    const project = await open(folder);
    const [{ evidence }, seconds] = await timed(() => gatherEvidence({ project, problem, trace, signal }));
    const [first] = [...evidence.excerpts, ...evidence.index];
    console.log(`| ${label} | ${seconds.toFixed(2)} | ${(seconds / baseline).toFixed(1)} | ${first.file} |`);
  }
}

export async function run({ bugs, reports, cases }: { bugs?: string; reports?: string; cases?: string }) {
  if (reports) await onReports(reports, cases);
  if (bugs) await onBugs(bugs);
  await inTempFolder(onManyFiles);
}
