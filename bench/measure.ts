import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { startServer } from '../test/server';
import { runFleet } from '../test/support/command-line';

/** Calls `use` with a project that holds these files, or a copy of that folder, and a home for Fleet beside it. */
export async function withProject(files, use) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'fleet-bench-')));
  const project = join(scratch, 'project');
  if (typeof files === 'string') cpSync(files, project, { recursive: true, verbatimSymlinks: true });
  else {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(project, path)), { recursive: true });
      writeFileSync(join(project, path), content);
    }
  }
  try {
    return await use({ project, home: join(scratch, 'home') });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** One run of the command line against a fresh server, so from a cold cache. */
export async function measureFleet({ project, home }, args, answer) {
  const server = await startServer({ answer });
  const usageFile = `${home}-usage.json`;
  const onExit = `import{writeFileSync as w}from'node:fs';import{isMainThread as m}from'node:worker_threads';m&&process.on('exit',()=>w(${JSON.stringify(usageFile)},JSON.stringify(process.resourceUsage())))`;
  const startedAt = performance.now();
  const { stdout } = await runFleet([...args, '--json'], {
    cwd: project,
    env: { ...server.env, FLEET_HOME: home },
    nodeArgs: ['--import', `data:text/javascript,${encodeURIComponent(onExit)}`],
  });
  await server.close();
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(readFileSync(usageFile, 'utf8'));
  const { exchanges } = server;
  return {
    ...JSON.parse(stdout),
    exchanges,
    startedAt,
    peakMiB: maxRSS / 1024,
    cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
  };
}

export const promptTokens = ({ usage }) =>
  usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens;
