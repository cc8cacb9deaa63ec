import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { json, text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sh } from '../project/shell';
import { call, hang, lastText, say } from '../server/script';
import { FLEET, runFleet, startFleet } from '../support/command-line';
import { setUp, snapshot } from '../support/fleet';
import { tempFolder } from '../support/folders';
import { accept, assignment, CHECK, delegated, edit, FIXED_CART, ownFix } from '../support/shop';

async function commandLine(options = {}) {
  const fleet = await setUp(options);
  const settings = (more) => ({
    cwd: fleet.folder,
    ...more,
    env: { ...fleet.server.env, FLEET_HOME: fleet.home, ...more.env },
  });
  return {
    ...fleet,
    run: (args, more = {}) => runFleet(args, settings(more)),
    spawn: (args) => startFleet(args, settings({})),
    /** Leaves its streams to the test. */
    spawnWith(stdio, args) {
      const { cwd, env } = settings({});
      const child = spawn(process.execPath, [FLEET, ...args], { cwd, env: { PATH: process.env.PATH, ...env }, stdio });
      return { child, status: once(child, 'close').then(([status]) => status) };
    },
  };
}
const TRACE = 'TypeError: 价格 is missing\n    at total (/app/src/cart.js:2:16)\n';

test('fix prints a patch for git apply, tells the rest on standard error, and changes nothing', async () => {
  const fleet = await commandLine({ brain: [ownFix()] });
  const before = snapshot(fleet.folder);
  const { status, stdout, stderr } = await fleet.run(['fix', 'The total is wrong', '--check', CHECK]);
  expect(status).toBe(0);
  expect(stderr).toMatch(/The total ignores quantities[^]*No crew was needed[^]*Briefing[^]*Proven/);
  expect(snapshot(fleet.folder)).toEqual(before);
  sh(fleet.folder, 'git apply', stdout);
  expect(readFileSync(join(fleet.folder, 'src/cart.js'), 'utf8')).toBe(FIXED_CART);
});

test('--json has the outcome, the patch and each agent, the brain first', async () => {
  const fleet = await commandLine({ brain: [delegated(), accept()], workers: { Multiply: [edit()] } });
  const { stdout } = await fleet.run(['fix', '--check', CHECK, '--brain', 'claude-opus-5-6', '--json']);
  const [spec, work, review] = fleet.server.exchanges.map(({ costUsd }) => costUsd);
  expect(JSON.parse(stdout)).toMatchObject({
    outcome: 'proven',
    patch: expect.stringContaining('+++ b/src/cart.js'),
    agents: [
      { role: 'brain', model: 'claude-opus-5-6', requests: 2, costUsd: expect.closeTo(spec + review, 10) },
      { role: 'worker', model: 'claude-haiku-5-5', requests: 1, costUsd: expect.closeTo(work, 10) },
    ],
  });
});

test.for([
  ['clean', TRACE],
  ['with CRLF, a byte order mark and colours', `\uFEFF\x1b[31m${TRACE.replaceAll('\n', '\x1b[0m\r\n')}`],
  ['as PowerShell saves it', Buffer.from(`\uFEFF${TRACE}`, 'utf16le')],
])('evidence reads a trace %s, with no key and no model', async ([, trace]) => {
  const fleet = await commandLine();
  const env = { ANTHROPIC_API_KEY: '' };
  const fromInput = await fleet.run(['evidence', '--trace', '-', '--json'], { input: trace, env });
  const fromFile = await fleet.run(['evidence', '--trace', join(tempFolder({ 'my log': trace }), 'my log')], { env });
  const evidence = JSON.parse(fromInput.stdout);
  expect(evidence).toMatchObject({
    origin: { file: 'src/cart.js', line: 2 },
    excerpts: expect.any(Array),
    index: expect.any(Array),
  });
  expect(evidence.text).toContain('价格 is missing');
  expect(fromFile.stdout).toBe(`${evidence.text}\n`);
});

test('evidence prints exactly what the brain gets', async () => {
  const fleet = await commandLine({ brain: [say('Seen.')] });
  const { stdout } = await fleet.run(['evidence', 'Wrong total', '--check', CHECK, '--json']);
  await fleet.run(['fix', 'Wrong total', '--check', CHECK]);
  expect(lastText(fleet.requests()[0])).toContain(JSON.parse(stdout).text);
});

test.for([
  [[], 'Name a command'],
  [['mend'], 'no command "mend"'],
  [['fix'], 'Describe the problem'],
  [['fix', ' '], 'Describe the problem'],
  [['fix', 'x', '--budget', 'lots'], '--budget'],
  [['fix', 'x', '--fast'], '--fast'],
  [['fix', '--trace', 'missing.log'], 'missing.log'],
  [['fix', '--check', 'a', '--check', 'b'], '--check once'],
  [['advise'], 'needs a task'],
  [['orchestrate', 'Why?', 'nowhere'], 'nowhere matches no file'],
])('%j is wrong usage, and still gives one JSON object', async ([args, cause]) => {
  const { status, stdout, stderr } = await (await commandLine()).run([...args, '--json']);
  expect(status).toBe(2);
  expect(stderr).toContain(cause);
  expect(JSON.parse(stdout)).toMatchObject({ outcome: 'failed', patch: '' });
});

test.for([
  [{ ANTHROPIC_API_KEY: '' }, [], 'ANTHROPIC_API_KEY'],
  [{ ANTHROPIC_API_KEY: 'wrong' }, [], 'key was not accepted'],
  [{ ANTHROPIC_BASE_URL: 'localhost:1' }, [], 'ANTHROPIC_BASE_URL must be an address'],
  [{ https_proxy: 'socks5://127.0.0.1:1' }, [], 'https_proxy must be an address'],
  [{}, ['--brain', 'claude-nobody-1'], 'no model claude-nobody-1'],
])('%j %j is a fault of the set-up', async ([env, args, cause]) => {
  const { status, stderr } = await (
    await commandLine({ expectRefusals: true })
  ).run(['fix', 'Wrong total', ...args], { env });
  expect(status).toBe(2);
  expect(stderr).toContain(cause);
});

test('input over the limit is refused, naming it', async () => {
  const { status, stderr } = await (
    await commandLine()
  ).run(['evidence', '--trace', '-'], { input: Buffer.alloc(51 * 2 ** 20, 'x') });
  expect([status, stderr]).toEqual([2, expect.stringContaining('50 MB')]);
});

test('failing checks, and no result, exit with 1', async () => {
  const fleet = await commandLine({
    brain: [ownFix([{ at: 'src/tax.js', old: '20', new: '21' }]), say('Lost.'), say('\x1b]0;title\x07No idea.')],
  });
  expect((await fleet.run(['fix', '--check', CHECK])).status).toBe(1);
  const { status, stdout, stderr } = await fleet.run(['fix', 'Wrong total']);
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).not.toContain('\x1b');
});

test('a check that cannot start says why, and its patch exits with 1', async () => {
  const fleet = await commandLine({ brain: [ownFix()] });
  const { status, stdout, stderr } = await fleet.run(['fix', '--check', `cd nowhere && ${CHECK}`, '--json']);
  expect([status, JSON.parse(stdout).outcome]).toEqual([1, 'unchecked']);
  expect(stderr).toMatch(/cd: .*nowhere/);
});

test('the run goes on when nobody reads its progress', async () => {
  const { child, status } = (await commandLine({ brain: [ownFix()] })).spawnWith('pipe', ['fix', 'Wrong total']);
  child.stderr.destroy();
  expect([await text(child.stdout), await status]).toEqual([expect.stringContaining('diff --git'), 0]);
});

test.runIf(existsSync('/dev/full'))('a result that cannot be written is a failure', async () => {
  const full = openSync('/dev/full', 'w');
  const { child, status } = (await commandLine()).spawnWith(['ignore', full, 'pipe'], ['--help']);
  closeSync(full);
  expect([await text(child.stderr), await status]).toEqual([expect.stringContaining('ENOSPC'), 1]);
});

test('with no terminal every question is a no; --allow and --yes say yes beforehand', async () => {
  const crew = delegated(...[...'abcd'].map((name) => assignment(`Create ${name}.`, name)));
  const workers = Object.fromEntries([...'abcd'].map((name) => [`Create ${name}`, [edit([{ at: name, new: name }])]]));
  const experiment = call('run', { command: 'git --version' });
  const fleet = await commandLine({ brain: [experiment, crew, experiment, crew, accept()], workers });
  expect((await fleet.run(['fix', 'Wrong total'])).status).toBe(1);
  expect(fleet.requests().map(lastText).slice(1)).toEqual(['The user has not allowed that command.']);
  expect((await fleet.run(['fix', 'Wrong total', '--allow', 'git --version', '--yes'])).status).toBe(0);
  expect(lastText(fleet.requests()[3])).toContain('git version');
});

test('a budget that cannot cover a request buys none', async () => {
  const fleet = await commandLine();
  const { status, stderr } = await fleet.run(['fix', 'Wrong total', '--budget', '0.01', '--yes']);
  expect([status, fleet.requests()]).toEqual([1, []]);
  expect(stderr).toContain('budget');
});

test.skipIf(process.platform === 'win32')('an interrupt exits with 130, and still gives one JSON object', async () => {
  const fleet = await commandLine({ brain: [hang] });
  const { child, done } = fleet.spawn(['fix', 'Wrong total', '--json']);
  await vi.waitFor(() => expect(fleet.requests()).toHaveLength(1), 30_000);
  child.kill('SIGINT');
  const { status, stdout } = await done;
  expect([status, JSON.parse(stdout).outcome]).toEqual([130, 'stopped']);
});

test.skipIf(process.platform === 'win32')('so does one while the trace is still being read', async () => {
  const { child, status } = (await commandLine()).spawnWith('pipe', ['evidence', '--trace', '-', '--json']);
  // More than a pipe holds, so Fleet is reading by the time it is written.
  await new Promise((resolve) => child.stdin.write(Buffer.alloc(4 * 2 ** 20), resolve));
  child.kill('SIGTERM');
  expect([await json(child.stdout), await status]).toMatchObject([{ outcome: 'stopped', frames: [], text: '' }, 130]);
});

test.for(['http://', ''])('a proxy in the environment is honoured, given as %shost:port', async (scheme) => {
  const fleet = await commandLine({ brain: [ownFix()] });
  const { host, port } = new URL(fleet.server.url);
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url }, client) => {
    tunnels.push(url);
    const upstream = connect(Number(port), '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    pipeline(client, upstream, client, () => {});
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const { status, stderr } = await fleet.run(['fix', 'Wrong total'], {
    env: { HTTP_PROXY: `${scheme}127.0.0.1:${proxy.address().port}` },
  });
  expect([status, tunnels]).toEqual([0, [host]]);
  expect(stderr).not.toContain('Warning');
});
