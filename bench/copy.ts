import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { PrivateCopy } from '../src/project/copy/private-copy';
import { median } from './table';

const FILES = 50_000;
const SOURCE_FILES = 5_000;
const FILES_PER_FOLDER = 10;
/** Disk timings swing widely. Each round takes 2 GB until the end, because deleting slows the next writes. */
const ROUNDS = 3;

/** Mostly small files and a few large ones, which bring the dependencies to 1 GB. */
function createProject(project) {
  const noise = randomBytes(1_600_000);
  for (let n = 0; n < FILES; n++) {
    const isSource = n < SOURCE_FILES;
    const folder = join(
      project,
      isSource ? 'src' : 'node_modules',
      `p${Math.floor(n / 100)}`,
      `d${Math.floor(n / FILES_PER_FOLDER)}`,
    );
    if (n % FILES_PER_FOLDER === 0) mkdirSync(folder, { recursive: true });
    const size = !isSource && n % 100 === 0 ? noise.length : 500 + ((n * 7919) % 15_000);
    writeFileSync(join(folder, `f${n}.js`), noise.subarray(0, size));
  }
}

const stalls = [];

/** Processor time tells more than the clock on a busy machine. `work` returns what its child processes took of it. */
async function timed(work) {
  // Otherwise each step would pay for writing out the one before.
  execFileSync('sync');
  const [started, usage] = [performance.now(), process.cpuUsage()];
  const childSeconds = (await work()) ?? 0;
  const { user, system } = process.cpuUsage(usage);
  return { seconds: (performance.now() - started) / 1000, cpu: childSeconds + (user + system) / 1e6 };
}

function cp(from, to) {
  const script = `TIMEFORMAT='%U %S'; { time cp -a "$0" "$1"; } 2>&1`;
  const [user, system] = String(execFileSync('bash', ['-c', script, from, to])).split(' ');
  return parseFloat(user) + parseFloat(system);
}

async function sync(project, home) {
  const copy = new PrivateCopy([{ name: 'project', folder: project }], home);
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  await copy.sync({ unsaved: new Map(), signal: new AbortController().signal, confirmLarge: async () => true });
  await copy.release();
  delay.disable();
  stalls.push(delay.max / 1e6);
}

export async function run() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'fleet-bench-')));
  const project = join(folder, 'project');
  try {
    createProject(project);
    const [baselines, firsts, laters] = [[], [], []];
    for (let round = 0; round < ROUNDS; round++) {
      const home = join(folder, `home${round}`);
      baselines.push(await timed(() => cp(project, join(folder, `baseline${round}`))));
      firsts.push(await timed(() => sync(project, home)));
      for (let n = 0; n < FILES_PER_FOLDER; n++) writeFileSync(join(project, 'src/p0/d0', `f${n}.js`), `${round}`);
      laters.push(await timed(() => sync(project, home)));
    }
    const medianOf = (runs, measure) => median(runs.map((run) => run[measure]));
    const row = (name, runs, target) => {
      const [time, cpu] = [medianOf(runs, 'seconds'), medianOf(runs, 'cpu')];
      const ratio = time / medianOf(baselines, 'seconds');
      return `| ${name} | ${time.toFixed(2)} s | ${ratio.toFixed(2)} | ${target} | ${cpu.toFixed(2)} s |`;
    };
    console.log(
      [
        '| 50,000 files, 1 GB | Median time | Ratio to `cp -a` | Target | Processor time |',
        '|---|---|---|---|---|',
        row('`cp -a`', baselines, ''),
        row('First copy', firsts, 'at most 1'),
        row('Later copy, 10 files edited', laters, 'under 0.2'),
        `| Longest main-thread stall | ${Math.max(...stalls).toFixed(0)} ms | | | |`,
      ].join('\n'),
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
