// Whether right changes are proven: each real bug's upstream fix goes through the engine, from a scripted brain.
import { structuredPatch } from 'diff';
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, extname, join, relative } from 'node:path';
import { Run } from '../src/fleet/run';
import { PrivateCopy } from '../src/project/copy/private-copy';
import { isTestFile } from '../src/runners/test-files';
import { describeCheck, describeFlag } from '../src/wording/proof';
import { startServer } from '../test/server';
import { isBrain } from '../test/server/prompt';
import { call, lastText } from '../test/server/script';
import { hostFor } from '../test/support/host';
import { layOut, prepareBugs } from './bugs';
import { withProject } from './measure';
import { printTable, sum } from './table';

const WHY = 'As upstream did.';
const ANSWERS = { command: 'yes', moreTime: 'yes', largeCopy: 'yes' };

export async function run({ folders, cases, 'no-sandbox': noSandbox }) {
  if (!folders.length) return console.log('Skipped: it needs folders of cases.');
  const chosen = folders
    .flatMap((folder) => (existsSync(join(folder, 'prepare.mjs')) ? withFailingTest(folder) : fromReport(folder)))
    .filter(({ name }) => !cases || cases.split(',').includes(name));
  const results = [];
  for (const each of chosen) results.push(await prove(each, !noSandbox));

  printTable(
    ['Case', 'Verdict', 'Flags', 'Written by', 'Brain requests', 'Seconds'],
    [
      ...results.map((r) => [r.name, r.verdict, r.flags.join(', '), r.author, r.requests, r.seconds.toFixed(0)]),
      [
        'All',
        `${results.filter(({ verdict }) => verdict === 'proven').length} of ${results.length} proven`,
        '',
        '',
        sum(results.map(({ requests }) => requests)),
        sum(results.map(({ seconds }) => seconds)).toFixed(0),
      ],
    ],
  );
}

/** Published packages. The fix is the files of `fixSites` as the next release has them, and the new files that they import. */
const withFailingTest = (bugs) =>
  prepareBugs(bugs).map((bug) => {
    const fixed = layOut(bugs, bug, 'fixed');
    const sites = bug.fixSites.map(({ file }) => file);
    const added = sites
      .flatMap((file) => importsOf(fixed, file))
      .filter((file) => existsSync(join(fixed, file)) && !existsSync(join(bug.folder, file)));
    return { ...bug, check: { command: 'npm test' }, fixed, files: [...new Set([...sites, ...added])] };
  });

const importsOf = (root, file) =>
  [...readFileSync(join(root, file), 'utf8').matchAll(/['"](\.\.?\/[\w./-]+)['"]/g)].map(([, path]) =>
    join(dirname(file), extname(path) ? path : `${path}.js`),
  );

/** Repositories, each a folder with case.json, `project`, and in `fixed` the files of the commit that fixed it. */
function fromReport(cases) {
  const names = readdirSync(cases).filter((name) => existsSync(join(cases, name, 'case.json')));
  return names.sort().map((name) => {
    const fixed = join(cases, name, 'fixed');
    return {
      ...JSON.parse(readFileSync(join(cases, name, 'case.json'), 'utf8')),
      name,
      folder: join(cases, name, 'project'),
      fixed,
      files: readdirSync(fixed, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => relative(fixed, join(entry.parentPath, entry.name))),
    };
  });
}

function editsOf({ folder, fixed }, file) {
  const textIn = (root) => readFileSync(join(root, file), 'utf8');
  if (!existsSync(join(folder, file))) return [{ at: file, new: textIn(fixed) }];
  return structuredPatch(file, file, textIn(folder), textIn(fixed)).hunks.map(({ oldStart, oldLines, lines }) => {
    const side = (sign) => lines.flatMap((line) => ([' ', sign].includes(line[0]) ? line.slice(1) : [])).join('\n');
    return { at: `${file}:${oldStart}-${oldStart + oldLines - 1}`, old: side('-'), new: side('+') };
  });
}

/** The brain makes the change itself, hands all but the tests to a worker if it has to, and never changes its mind. */
function modelsFor(bug) {
  const edits = (files) => files.flatMap((file) => editsOf(bug, file));
  const spec = (own, assignments = []) =>
    call('spec', {
      cause: 'It is what upstream fixed.',
      chain: [`${bug.fixSites[0].file}:1 holds the fault`],
      edits: edits(own).map((edit) => ({ ...edit, why: WHY })),
      assignments,
    });
  const code = bug.files.filter((file) => !isTestFile(file));
  return (request) => {
    if (!isBrain(request)) return call('edit', { edits: edits(code), done: 'Done.' });
    if (!request.messages.some(({ role }) => role === 'assistant')) return spec(bug.files);
    const told = lastText(request);
    if (!told.includes('delegate the rest')) return call('review', { note: WHY });
    const changes = code.map((at) => ({ at, what: 'Make the fix.', why: WHY }));
    return spec(bug.files.filter(isTestFile), [{ tier: 'routine', changes }]);
  };
}

const describe = (check) =>
  [`${check.command}: ${describeCheck(check)}`, ...check.newFailures.slice(0, 10)].join('\n    ');

/** In the case's own folder, which a run leaves as it is. An installed environment would not survive a move. */
const prove = (bug, wantsSandbox) =>
  withProject({}, async ({ home }) => {
    const server = await startServer({ answer: modelsFor(bug) });
    const roots = [{ name: 'project', folder: realpathSync(bug.folder) }];
    const host = hostFor({ roots, home, server, answers: ANSWERS });
    const copy = new PrivateCopy(roots, home, { secrets: host.projectSecrets, wantsSandbox });
    const startedAt = performance.now();
    const run = Run.start(
      { mode: 'fix', problem: bug.report, check: bug.check },
      { brain: 'claude-fable-5-2', budgetUsd: 100 },
      { ...host, copy },
    );
    await run.idle;
    const seconds = (performance.now() - startedAt) / 1000;
    await server.close();

    const { status, cause, agents } = run.view;
    const { checks = [], flags = [] } = run.log.state.proofs.at(-1) ?? {};
    const details = [cause, ...checks.map(describe), ...flags.map(describeFlag)].filter(Boolean);
    console.error([`${bug.name}: ${status}`, ...details].join('\n  '));
    return {
      name: bug.name,
      verdict: status,
      flags: [...new Set(flags.map(({ kind }) => kind))],
      author: agents.length > 1 ? 'worker' : 'brain',
      requests: agents[0]?.spend.requests ?? 0,
      seconds,
    };
  });
