// serve.cjs SHELL SERVER REQUEST [PORT]: starts the server, makes the request, and prints the response and the server's
// log. It fails if the request does, if the status is a server's error, or if the server dies.
'use strict';
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { existsSync, mkdtempSync, readFileSync, writeFileSync } = require('node:fs');
const { connect } = require('node:net');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { keepingVariables } = require('./shell.cjs');
const { env } = require('./stand-in.cjs');

const POLL_MS = 25;
/** A server logs its error, and may die of it, just after it has answered. */
const SETTLE_MS = 200;
const QUICK_START_MS = 3000;
const STOP_MS = 3000;
const MAX_LOG = 1_000_000;
const UNSTARTABLE = 127;

const [shell, serverCommand, request, port] = process.argv.slice(2);
const where = port ? ` on port ${port}` : '';
let [log, response] = ['', ''];

/** Where the system lists its ports, nothing is connected to: that would count as the request. */
async function listening() {
  if (existsSync('/proc/net/tcp')) {
    const tables = ['tcp', 'tcp6'].map((name) => `/proc/net/${name}`).filter(existsSync);
    const rows = tables.flatMap((table) => [...readFileSync(table, 'utf8').matchAll(/:(\w{4}) \w+:0000 0A /g)]);
    return rows.map(([, number]) => String(parseInt(number, 16))).filter((open) => !port || open === port);
  }
  const tried = port || log.match(/(?<=:|port )\d{4,5}\b/i)?.[0];
  const socket = tried && connect({ port: Number(tried), autoSelectFamily: true });
  const isOpen = socket && (await once(socket, 'connect').catch(() => false));
  socket?.destroy();
  return isOpen ? [tried] : [];
}

function startServer() {
  // The server is no step of the check, and what it runs before the request is told from what the request runs.
  const own = { ...env, FLEET_RESULTS: undefined, FLEET_SERVER: '1', FLEET_PROBE_TEST: 'start-up' };
  const command = keepingVariables(serverCommand, JSON.parse(env.FLEET_KEPT ?? '{}'));
  const server = spawn(command, { shell, env: own, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  for (const stream of [server.stdout, server.stderr])
    stream.setEncoding('utf8').on('data', (text) => (log = (log + text).slice(-MAX_LOG)));
  return server;
}

/** An error page is mostly markup. */
const withoutMarkup = (text) =>
  /<html[ >]/i.test(text.slice(0, 2000))
    ? text
        .replace(/<(head|style|script)\b[^]*?<\/\1>/gi, '')
        .replace(/<br ?\/?>/gi, '\n')
        .replace(/<[^<>]*>/g, '')
        .replaceAll('&nbsp;', ' ')
        .replace(/\s*\n/g, '\n')
    : text;

/** curl exits with 0 whatever the status, so it is made to tell. */
async function makeRequest() {
  const CURL_HOME = mkdtempSync(join(tmpdir(), 'curl-'));
  const headers = join(CURL_HOME, 'headers');
  writeFileSync(join(CURL_HOME, '.curlrc'), `silent\nshow-error\ndump-header = ${JSON.stringify(headers)}\n`);
  const client = spawn(request, { shell, env: { ...env, CURL_HOME }, stdio: ['ignore', 'pipe', 'inherit'] });
  client.stdout.setEncoding('utf8').on('data', (text) => (response = (response + text).slice(-MAX_LOG)));
  const [code] = await once(client, 'close');
  process.stdout.write((response = withoutMarkup(response)));
  const status = existsSync(headers)
    ? readFileSync(headers, 'utf8')
        .match(/^HTTP\/.*/gm)
        ?.at(-1)
    : undefined;
  if (status) console.log(`\n${status.trim()}`);
  return code === 0 ? Number(/ 5\d\d/.test(status ?? '')) : (code ?? 1);
}

async function main() {
  const others = await listening();
  if (port && others.length) {
    console.log(`sh: port ${port} is taken, so the request would not reach the server in the copy. Stop what uses it.`);
    return UNSTARTABLE;
  }
  const server = startServer();
  let hasEnded = false;
  const ended = once(server, 'close').then(() => (hasEnded = true));
  const isReady = async () => (await listening()).some((open) => !others.includes(open));
  // What a slow start prints keeps it from being taken for a hang, and tells of a start that fails.
  const waiting = setTimeout(console.log, QUICK_START_MS, `No request is made until the server listens${where}.`);
  for (let shown = 0; !(await isReady()); await sleep(POLL_MS)) {
    if (hasEnded || performance.now() > QUICK_START_MS) process.stdout.write(log.slice(shown, (shown = log.length)));
    if (!hasEnded) continue;
    console.log(`The server ended before it listened${where}.`);
    return server.exitCode || 1;
  }

  clearTimeout(waiting);
  log = '';
  const code = await makeRequest();
  await Promise.race([ended, sleep(SETTLE_MS)]);
  const hasDied = hasEnded && server.exitCode !== 0;
  // A server in development often sends its trace as the response too.
  const news = log.split('\n').filter((line) => !response.includes(line.trim()));
  if (news.length) console.log(`The server's log:\n${news.join('\n')}`);
  if (hasDied) console.log(`The server died (${server.signalCode ?? `exit ${server.exitCode}`}).`);
  // Fleet ends whatever is left. Only a probe needs the time to write its records.
  if (!hasEnded && env.FLEET_PROBE && process.platform !== 'win32') {
    process.kill(-server.pid, 'SIGTERM');
    await Promise.race([ended, sleep(STOP_MS)]);
  }
  return code || Number(hasDied);
}

main().then((code) => process.stdout.write('', () => process.exit(code)));
