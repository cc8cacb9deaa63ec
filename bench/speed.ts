// Fleet's own time and memory, with a scripted model that answers at once.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { Run } from '../src/fleet/run';
import { startServer } from '../test/server';
import { isBrain } from '../test/server/prompt';
import { call, say, script } from '../test/server/script';
import { FLEET } from '../test/support/command-line';
import { eventsOf } from '../test/support/events';
import { hostFor } from '../test/support/host';
import { library, plan } from '../test/support/library';
import { CHECK, ownFix, SHOP } from '../test/support/shop';
import { measureFleet, withProject } from './measure';
import { median, printTable } from './table';

const REPEATS = 9;
const PROBLEM = 'The cart total is wrong.';
const OPTIONS = { brain: 'claude-fable-5-2', budgetUsd: 1000 };

const ms = (value) => `${value.toFixed(value < 10 ? 1 : 0)} ms`;
function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

const source = (index) =>
  Array.from(
    { length: 20 },
    (_, line) => `exports.step${index}x${line} = (order) => {\n  return order.lines[${line}];\n};\n`,
  ).join('');
const projectOf = (count) => ({
  ...SHOP,
  ...Object.fromEntries(Array.from({ length: count }, (_, index) => [`lib/${index % 20}/${index}.js`, source(index)])),
});

export async function run() {
  const usual = [...(await commandLine(50)), ...(await storedRuns(10_000, 1000))];
  const tenfold = [...(await commandLine(500)), ...(await storedRuns(100_000, 10_000))];
  printTable(
    ['What', 'Usual size', 'Ten times that', 'Target'],
    usual.map(([what, value, target], row) => [what, value, tenfold[row][1], target]),
  );
}

function commandLine(files) {
  return withProject(projectOf(files), async (folders) => {
    const fix = (...args) =>
      measureFleet(
        folders,
        ['fix', PROBLEM, ...args],
        script({
          brain: [call('read', { places: ['src/cart.js#total'] }), call('search', { pattern: 'price' }), ownFix()],
        }),
      );
    const [first, ...starts] = await startUps(folders);
    const [start, bare] = ['fleet', 'bare'].map((key) => median(starts.map((each) => each[key])));
    const inBares = (time) => `${(time / bare).toFixed(1)} × \`node -e 0\` (${ms(time)})`;
    const runs = [];
    for (let repeat = 0; repeat < REPEATS; repeat++) runs.push(await fix());
    const gapBefore = (index) =>
      ms(median(runs.map(({ exchanges }) => exchanges[index].receivedAt - exchanges[index - 1].endedAt)));
    return [
      ['`fleet fix` on 50 files, start to first request', inBares(start), 'under 6 ×'],
      ['The very first start, which fills the code cache', inBares(first.fleet), ''],
      ['From a reply to the next request: read, search', `${gapBefore(1)}, ${gapBefore(2)}`, 'under 20 ms'],
      [
        'Peak memory: no check, with a check',
        `${median(runs.map(({ peakMiB }) => peakMiB)).toFixed(0)}, ${(await fix('--check', CHECK)).peakMiB.toFixed(0)} MiB`,
        'under 100 MiB',
      ],
    ];
  });
}

/** In an empty environment: a variable such as NODE_EXTRA_CA_CERTS slows both programs alike, and flatters the ratio. */
async function startUps({ project, home }) {
  const server = await startServer({ answer: () => say('Nothing is wrong.') });
  const start = async (args, env) => {
    const startedAt = performance.now();
    await once(spawn(process.execPath, args, { cwd: project, env, stdio: 'ignore' }), 'exit');
    return startedAt;
  };
  const times = [];
  for (let repeat = 0; repeat <= REPEATS; repeat++) {
    const bareAt = await start(['-e', '0'], {});
    const bare = performance.now() - bareAt;
    const { length } = server.exchanges;
    const startedAt = await start([FLEET, 'fix', PROBLEM], { ...server.env, FLEET_HOME: home });
    times.push({ bare, fleet: server.exchanges[length].receivedAt - startedAt });
  }
  await server.close();
  return times;
}

/** Twelve workers at a time, each reading on until the log has about this many events. */
function storedRuns(events, runCount) {
  const turns = 10;
  const workers = Math.round(events / (3 * turns + 4));
  return withProject(library(workers, 1), async ({ project, home }) => {
    const parts = Object.keys(library(workers, 0)).map((file) => plan([file]).calls[0].input.parts[0]);
    const waves = [call('plan', { parts: parts.slice(0, 150) }), say('Done.')];
    const worker = ({ messages }) =>
      messages.length < 2 * turns - 1
        ? { ...call('read', { places: [`none${messages.length}`] }), text: 'Reading on. '.repeat(20) }
        : call('findings', { findings: [] });
    const server = await startServer({
      answer: (request) => (isBrain(request) ? (waves.shift() ?? say('Done.')) : worker(request)),
    });
    const host = hostFor({ roots: [{ name: 'docs', folder: project }], home, server, answers: { crew: 'yes' } });
    const run = Run.start({ mode: 'orchestrate', problem: 'Anything?' }, OPTIONS, host);
    const stalls = monitorEventLoopDelay();
    run.watch(() => eventsOf(run.log, 'replied').length === 3 && stalls.enable());
    await run.idle;
    stalls.disable();
    await server.close();

    // The log is brought to its size with its own workers' events.
    const turnsTaken = run.log.events.filter(
      (event) => ['requested', 'replied', 'called'].includes(event.type) && event.agent !== 'brain',
    );
    for (let at = 0; run.log.events.length < events; at++)
      run.log.append(turnsTaken[at % turnsTaken.length].type, {
        ...turnsTaken[at % turnsTaken.length],
        key: undefined,
      });
    const open = median(Array.from({ length: 3 }, () => timed(() => Run.open(run.view.id, host))));

    const small = Run.start({ mode: 'fix', problem: 'Stopped at once.' }, OPTIONS, host);
    small.stop();
    await small.idle;
    for (let copy = 2; copy < runCount; copy++)
      cpSync(small.log.folder, `${small.log.folder}-${copy}`, { recursive: true });
    const list = median(Array.from({ length: 3 }, () => timed(() => host.history.list())));
    return [
      ['Opening a run of 10,000 events', ms(open), 'under 300 ms'],
      ['Longest stall with 12 workers streaming, the server in the same thread', ms(stalls.max / 1e6), 'under 50 ms'],
      ['Listing 1,000 runs', ms(list), 'under 100 ms'],
    ];
  });
}
