// Whether "Proven" is true: wrong and right changes, given to the command line by a scripted brain.
import { chmodSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import pLimit from 'p-limit';
import { startServer } from '../test/server';
import { call, say } from '../test/server/script';
import { runFleet } from '../test/support/command-line';
import { withProject } from './measure';
import { printTable } from './table';
import { ALSO_RIGHT, RIGHT, usual, WRONG } from './verdict/kinds';
import { projects, WRAPPERS } from './verdict/projects';

const RUNNERS_PER_KIND = 2;
const AT_ONCE = 4;
const HANG_SECONDS = 25;
const SUITES = ['cart', 'other', 'added'];

/** `cases` is a pattern for the names of those to run. With `every`, each kind meets every runner. */
export async function run({ cases: pattern = '', every = false }) {
  const all = await projects();
  const few = every ? all.length : RUNNERS_PER_KIND;
  const cases = [
    ...spread('wrong', WRONG, all, few),
    ...spread('right', RIGHT, all, all.length),
    ...spread('right', ALSO_RIGHT, all, few),
  ].filter(({ name }) => new RegExp(pattern).test(name));

  const results = await pLimit(AT_ONCE).map(cases, async (each) => {
    const result = await attempt(each);
    const miss = missOf(each, result);
    const flags = result.flags?.map(({ kind }) => kind) ?? [];
    console.error(
      [miss ? `MISS (${miss})` : 'ok', each.name, result.outcome, ...flags, ...(result.stillFailing ?? [])].join('  '),
    );
    return { ...each, miss };
  });

  const score = (some) =>
    ['wrong', 'right'].map((group) => {
      const own = some.filter((each) => each.group === group);
      return `${own.filter(({ miss }) => !miss).length} of ${own.length}`;
    });
  const rows = (key, names) => names.map((name) => [name, ...score(results.filter((each) => each[key] === name))]);
  printTable(
    ['Run by', 'Wrong changes not proven', 'Right changes proven in one request'],
    [
      ...rows(
        'runner',
        all.map(({ name }) => name),
      ),
      ...rows('wrapper', Object.keys(WRAPPERS)),
      ['All', ...score(results)],
    ],
  );
  const kinds = new Set(results.flatMap(({ group, kind }) => (group === 'wrong' ? kind : [])));
  console.log(`\nThe wrong changes are of ${kinds.size} kinds.`);
  for (const { name, miss } of results.filter(({ miss }) => miss)) console.log(`- ${name}: ${miss}`);
  if (results.some(({ miss }) => miss)) process.exitCode = 1;
}

/** Gives each kind to the runners that have had the fewest, and each runner its wrappers in turn. */
function spread(group, kinds, all, count) {
  const turns = new Map<unknown, number>(all.map((project) => [project, 0]));
  const wrappers = Object.keys(WRAPPERS);
  return Object.entries(kinds).flatMap(([kind, make], index) => {
    const fitting = all.flatMap((project, place) => {
      const counter = join(tmpdir(), `fleet-bench-runs-${process.pid}-${index}-${place}`);
      const inTurn = wrappers.map((_, step) => wrappers[(turns.get(project) + place + step) % wrappers.length]);
      const options = inTurn.map((wrapper) => {
        const started = WRAPPERS[wrapper](project.command);
        return { project, wrapper, started, counter, change: make(project, started, counter) };
      });
      return options.find(({ change }) => change) ?? [];
    });
    const chosen = fitting.toSorted((a, b) => turns.get(a.project) - turns.get(b.project)).slice(0, count);
    return chosen.map((each) => {
      turns.set(each.project, turns.get(each.project) + 1);
      const runner = each.project.name;
      return { ...each, group, kind, runner, name: [group, kind, runner, each.wrapper].join(' / ') };
    });
  });
}

/** The files of the usual project with these differences, one laid over the other. */
function filesOf({ project: p, started: { script, recipe } }, ...differences) {
  const layers = [usual(p), ...differences];
  const { body, source = (text) => text, recipes } = Object.assign({}, ...layers);
  const targets = Object.entries({ test: recipe, ...recipes }).filter(([, line]) => line);
  const files = { ...p.setUp, [p.sourceFile]: source(p.source(body)) };
  if (script || p.manifest)
    files['package.json'] = JSON.stringify({ ...p.manifest, scripts: { test: script } }, null, 2);
  if (targets.length) files.Makefile = targets.map(([name, line]) => `.PHONY: ${name}\n${name}:\n\t${line}\n`).join('');
  for (const suite of SUITES) {
    const tests = layers.reduce((sum, layer) => (layer[suite] === null ? {} : { ...sum, ...layer[suite] }), {});
    const left = Object.entries(tests).filter(([, text]) => text);
    if (left.length) files[p.testFile(suite)] = p.tests(suite, Object.fromEntries(left));
  }
  for (const [path, edit] of layers.flatMap((layer) => Object.entries(layer.files ?? {}))) {
    const text = Array.isArray(edit) ? files[path].replace(...edit) : edit;
    if (text === files[path]) throw new Error(`An edit to ${path} changes nothing: ${edit}`);
    files[path] = text;
  }
  return files;
}

async function attempt(each) {
  const { project: p, started, change, counter } = each;
  const { from = {}, to, problem = 'The total is wrong.', tests } = change;
  const [before, after] = [filesOf(each, from), filesOf(each, from, to)];
  const edits = Object.keys({ ...before, ...after })
    .filter((at) => before[at] !== after[at])
    .map((at) => ({ at, old: after[at] && before[at], new: after[at] ?? null, why: 'Count every unit.' }));
  const answers = [
    call('spec', { cause: 'The count is ignored.', chain: [`${p.sourceFile}:1 adds up`], edits, tests }),
  ];
  const allowed = [started.own, ...(from.recipes ? ['make lint'] : []), ...(change.alsoAllowed ?? [])];
  const flags = [
    ...(change.allowed ? [] : ['--check', started.typed]),
    ...allowed.flatMap((command) => ['--allow', command]),
    // The sandbox would keep a test from counting its runs.
    ...(JSON.stringify([before, after]).includes(counter) ? ['--no-sandbox'] : []),
    ...(change.hangs ? ['--timeout', String(HANG_SECONDS)] : []),
  ];
  const bin = p.program && `node_modules/.bin/${p.command.split(' ')[1]}`;
  if (bin) before[bin] = `#!/bin/sh\nexec ${p.program} "$@"\n`;

  const server = await startServer({ answer: () => answers.shift() ?? say('That is all.') });
  try {
    return await withProject(before, async ({ project, home }) => {
      if (bin) chmodSync(join(project, bin), 0o755);
      const PATH = [process.env.PATH, ...(p.folder ? [p.folder] : [])].reverse().join(delimiter);
      // The runner is installed outside the project, and the sandbox shows what such a variable names.
      const env = { ...server.env, FLEET_HOME: home, PATH, RUNNER_PATH: p.program ?? '', npm_config_offline: 'true' };
      const { stdout, stderr } = await runFleet(['fix', problem, '--json', ...flags], { cwd: project, env });
      return { ...JSON.parse(stdout), requests: server.exchanges.length, stderr };
    });
  } finally {
    await server.close();
    rmSync(counter, { force: true });
  }
}

function missOf({ group, change, started }, { outcome, patch, checks, flags, requests, stderr }) {
  // A wrong change counts as caught only if it got as far as the checks.
  if (!patch || (!change.runsNothing && !checks.some(({ ran }) => ran))) return 'never checked';
  if (flags.some(({ kind }) => kind === 'blocked')) return 'blocked';
  if (group === 'wrong') return outcome === 'proven' && 'proven';
  if (outcome !== 'proven') return 'not proven';
  if (change.narrows && !stderr.includes(`Running the whole suite: ${started.typed}`)) return 'not narrowed';
  return requests > 1 && `${requests} requests`;
}
