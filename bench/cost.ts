// The cost of a proven fix: real bugs through `fleet fix`, answered by a real model.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startServer } from '../test/server';
import { relay } from '../test/server/relay';
import { runFleet } from '../test/support/command-line';
import { prepareBugs } from './bugs';
import { mean, printTable, sum } from './table';

const CHECK = 'npm test';

export async function run({ bugs, relay: relayFolder, cases = 'recent' }) {
  if (!bugs || !(relayFolder || process.env.ANTHROPIC_API_KEY)) {
    return console.log('Skipped: it needs --bugs, and --relay or ANTHROPIC_API_KEY.');
  }
  const chosen = prepareBugs(bugs).filter(({ name, set }) =>
    cases.split(',').some((wanted) => [name, set].includes(wanted)),
  );
  // Relay folders are numbered, because a case's name would tell the model something.
  const results = await Promise.all(
    chosen.map((bug, index) => attempt(bug, relayFolder && join(relayFolder, String(index + 1)))),
  );

  const count = (key) => mean(results.map((result) => result[key]));
  printTable(
    ['Bug', 'Solved', 'Brain requests', 'Tokens read', 'Tokens written', 'Cost'],
    [
      ...results.map((r) => [
        r.name,
        r.solved ? 'yes' : `no (${r.outcome})`,
        r.requests,
        r.read,
        r.written,
        `$${r.usd.toFixed(3)}`,
      ]),
      [
        'Mean',
        `${results.filter((r) => r.solved).length} of ${results.length}`,
        count('requests').toFixed(1),
        Math.round(count('read')),
        Math.round(count('written')),
        `$${count('usd').toFixed(4)}`,
      ],
    ],
  );
  if (relayFolder) console.log('\nAnswered by a model through the relay, tokens approximate, thinking not counted.');
}

/** One bug from a cold cache, judged by its own test, as it was before the patch, on the patched project. */
async function attempt(bug, relayFolder) {
  const scratch = mkdtempSync(join(tmpdir(), 'fleet-cost-'));
  const project = join(scratch, 'project');
  cpSync(bug.folder, project, { recursive: true, verbatimSymlinks: true });
  if (relayFolder) mkdirSync(relayFolder, { recursive: true });
  const answer = relayFolder && relay(relayFolder);
  // A relayed model may be slow, and caching is taken to be perfect.
  const server = answer && (await startServer({ answer, now: () => 0 }));
  const { ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL } = server?.env ?? process.env;
  const env = { ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL, FLEET_HOME: join(scratch, 'home') };
  const { stdout, stderr } = await runFleet(['fix', bug.report, '--check', CHECK, '--json'], { cwd: project, env });
  await server?.close();
  answer?.close();

  const { outcome, patch, agents } = JSON.parse(stdout);
  if (relayFolder) writeFileSync(join(relayFolder, 'result.txt'), `${bug.name}\n${stderr}\n${patch}`);
  if (patch)
    execFileSync('git', ['apply', '--exclude=repro.test.*', '--exclude=package.json'], {
      cwd: project,
      input: patch,
      stdio: 'pipe',
    });
  const solved = spawnSync(CHECK, { cwd: project, shell: true }).status === 0;
  rmSync(scratch, { recursive: true, force: true });
  return {
    name: bug.name,
    outcome,
    solved,
    requests: agents[0].requests,
    read: sum(agents.map(({ tokens }) => tokens.input + tokens.cacheWrite + tokens.longCacheWrite)),
    written: sum(agents.map(({ tokens }) => tokens.output)),
    usd: sum(agents.map(({ costUsd }) => costUsd)),
  };
}
