// The real Claude Code on a report alone, with Fleet's plugin or without, judged by upstream's hidden tests.
import { execFile } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { quote } from 'shell-quote';
import { Run } from '../src/fleet/run';
import { FIRST_BRAIN } from '../src/providers';
import { runAsMarkdown } from '../src/wording/markdown';
import { startServer } from '../test/server';
import { relay } from '../test/server/relay';
import { FLEET } from '../test/support/command-line';
import { hostFor } from '../test/support/host';
import { readCases } from './cases';
import { promptTokens, withProject } from './measure';
import { mean, printTable, sum } from './table';

const ARMS = { alone, fleet: withFleet };
const PLUGIN = join(import.meta.dirname, '../plugin');
const HOURS_2 = 7200;
const LIMITS = { signal: new AbortController().signal, timeLimitSeconds: HOURS_2 };

export async function run({ reports, relay: relayFolder, claude, cases, arm = 'fleet' }) {
  if (!reports || !relayFolder || !claude) return console.log('Skipped: it needs --reports, --relay and --claude.');
  const order = cases?.split(',') ?? [];
  const bugs = readCases(reports, cases).sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
  const results = [];
  // Relay folders are numbered, because a case's name would tell the model something.
  for (const [index, bug] of bugs.entries()) {
    const result = await attempt(bug, ARMS[arm], realpathSync(claude), join(relayFolder, String(index + 1)));
    appendFileSync(join(relayFolder, 'results.jsonl'), `${JSON.stringify(result)}\n`);
    results.push(result);
  }
  writeFileSync(join(relayFolder, 'done'), '');

  const figures = (of) => [
    of('requests').toFixed(1),
    of('read').toFixed(0),
    of('written').toFixed(0),
    `$${of('usd').toFixed(3)}`,
  ];
  const solved = `${results.filter((r) => r.solved).length} of ${results.length}`;
  printTable(
    ['Bug', 'Solved', 'Verdict', 'Requests', 'Tokens read', 'Tokens written', 'Cost'],
    [
      ...results.map((r) => [r.name, r.solved ? 'yes' : 'no', r.outcome ?? '', ...figures((key) => r[key])]),
      ['Mean', solved, '', ...figures((key) => mean(results.map((r) => r[key])))],
    ],
  );
  console.log('\nAnswered by a model through the relay, tokens approximate, thinking not counted.');
}

const attempt = (bug, work, claude, relayFolder) =>
  withProject({}, async ({ home }) => {
    const answer = relay(relayFolder);
    // A relayed model may be slow, and caching is taken to be perfect.
    const server = await startServer({ answer, now: () => 0 });
    const roots = [{ name: 'project', folder: realpathSync(join(bug.folder, 'project')) }];
    const host = hostFor({ roots, home, server });
    const settings = `${home}-claude`;
    mkdirSync(settings);
    const env = environment(server, settings);
    await host.copy.sync({ ...LIMITS, unsaved: new Map(), confirmLarge: async () => true });
    const { outcome, files = [], story } = await work({ bug, claude, env, host, home, roots, settings });
    await server.close();
    answer.close();

    const hidden = bug.hiddenTests.map((path) => [path, readFileSync(join(bug.folder, 'fixed', path))]);
    const judged = await host.copy.run(bug.judge, { ...LIMITS, files: new Map([...files, ...hidden]) });
    await host.copy.release();
    const refusals = server.refused.map(({ message }) => `Refused: ${message}`);
    writeFileSync(join(relayFolder, 'result.txt'), [story, ...refusals, judged.output].join('\n'));
    const paid = server.exchanges.filter(({ finished }) => finished);
    const brains = paid.filter(({ request }) => request.model === FIRST_BRAIN);
    return {
      name: bug.name,
      solved: judged.exitCode === 0,
      outcome,
      requests: brains.length,
      read: sum(brains.map(promptTokens)),
      written: sum(brains.map(({ usage }) => usage.output_tokens)),
      usd: sum(paid.map(({ costUsd }) => costUsd)),
      bills: paid.map(({ request: { model }, usage }) => ({ model, usage })),
    };
  });

/** A new user who talks only to the local server. The key is given as a token, so Fleet has none, as on a subscription. */
const environment = (server, settings) => ({
  ANTHROPIC_BASE_URL: server.url,
  ANTHROPIC_AUTH_TOKEN: server.key,
  ANTHROPIC_MODEL: FIRST_BRAIN,
  CLAUDE_CONFIG_DIR: settings,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_TELEMETRY: '1',
  DISABLE_AUTOUPDATER: '1',
  CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS: '1',
  CLAUDE_CODE_ATTRIBUTION_HEADER: '0',
  // On a busy machine, the first request would go out before Fleet's tools are there.
  MCP_CONNECTION_NONBLOCKING: '0',
  MCP_CONNECT_TIMEOUT_MS: '60000',
  API_TIMEOUT_MS: String(HOURS_2 * 1000),
  CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS: String(HOURS_2 * 1000),
  CLAUDE_STREAM_IDLE_TIMEOUT_MS: String(HOURS_2 * 1000),
});

const unattended = (prompt, tools) => ['-p', prompt, '--permission-mode', 'dontAsk', '--allowedTools', tools];

/** Claude Code runs on a copy, in Fleet's sandbox. That is open to the network, as the local server is on it. */
async function alone({ bug, claude, env, host, settings }) {
  const variables = Object.entries(env).map((pair) => pair.join('='));
  const command = quote([
    'env',
    ...variables,
    claude,
    ...unattended(bug.report, 'Bash,Edit,Write'),
    '--strict-mcp-config',
  ]);
  const granted = [
    { kind: 'network', what: '' },
    { kind: 'read', what: claude },
    { kind: 'write', what: settings },
  ];
  return { story: (await host.copy.run(command, { ...LIMITS, granted })).output };
}

/** A hook stands in for the user, who allows commands and leaves the change unwritten. */
async function withFleet({ bug, claude, env, host, home, roots, settings }) {
  symlinkSync(FLEET, join(settings, 'fleet'));
  const command = quote([process.execPath, join(import.meta.dirname, 'claude-code-user.mjs')]);
  const hooks = { Elicitation: [{ hooks: [{ type: 'command', command }] }] };
  const args = [
    ...unattended(`/fleet:fix ${bug.report}`, 'mcp__plugin_fleet_fleet'),
    ...['--plugin-dir', PLUGIN, '--settings', JSON.stringify({ hooks })],
    // The project's own servers and hooks are not started.
    ...['--setting-sources', 'user'],
  ];
  const inherited = Object.entries(process.env).filter(([name]) => !/^(ANTHROPIC|CLAUDE)|_proxy$/i.test(name));
  const running = promisify(execFile)(claude, args, {
    cwd: roots[0].folder,
    env: { ...Object.fromEntries(inherited), ...env, FLEET_HOME: home, PATH: settings + delimiter + process.env.PATH },
  });
  running.child.stdin.end();
  const { stdout, stderr } = await running.catch((failure) => failure);
  const [id] = host.history.ids();
  if (!id) return { story: stdout + stderr };
  const { view, proposals } = Run.open(id, host);
  const proposal = proposals.at(-1);
  return {
    outcome: view.status,
    files: (proposal?.files ?? []).flatMap((file) => [
      ...(file.movedFrom ? [[file.movedFrom, null]] : []),
      [file.path, proposal.result(file)?.bytes ?? null],
    ]),
    story: [runAsMarkdown(view), stdout, stderr].join('\n'),
  };
}
