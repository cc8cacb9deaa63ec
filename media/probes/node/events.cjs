// Reads Fleet's plan and writes the events of src/runners/adapters/reporter.ts, each at once, so that they outlive a kill.
'use strict';
const { randomUUID } = require('node:crypto');
const { fstatSync, openSync, readFileSync, writeSync } = require('node:fs');
const { join, resolve } = require('node:path');
const { inspect } = require('node:util');
const { addPreload, preloadOf } = require('./spawning.cjs');

const PROBE = join(__dirname, 'results.cjs');
const MAX_MESSAGE = 50_000;
// Taken before any test can replace them.
const { stringify } = JSON;
const { FLEET_RESULTS, FLEET_STEP: step, FLEET_RUN: inheritedRun } = process.env;

const plan = JSON.parse(readFileSync(FLEET_RESULTS, 'utf8'));
const events = openSync(join(plan.records, 'events.jsonl'), 'a');
const run = inheritedRun ?? randomUUID();
const write = (event) => writeSync(events, `${stringify({ __proto__: null, run, step, ...event })}\n`);

/** By the disk's clock, which no test can set. */
function now() {
  writeSync(events, '\n');
  return fstatSync(events).mtimeMs;
}

/** A test that is named without its file could be in any. */
const isNarrowed = !!plan.only?.every(({ file }) => file);
const isSelected = (path) => !isNarrowed || plan.only.some(({ file }) => file === resolve(path));

/** Makes this process the one that reports, or a worker of it. What its tests start is then left alone. */
function begin(runner) {
  if (!process.env.FLEET_RESULTS) return;
  for (const name of ['FLEET_RESULTS', 'FLEET_STEP', 'FLEET_RUN']) delete process.env[name];
  process.env.NODE_OPTIONS = process.env.NODE_OPTIONS?.replaceAll(preloadOf(PROBE), '').trim() ?? '';
  if (!process.env.NODE_OPTIONS) delete process.env.NODE_OPTIONS;
  if (!inheritedRun) write({ type: 'begin', runner });
}

const end = () => inheritedRun || write({ type: 'end' });

/** Lets a worker report as part of this run. */
function enlist(env) {
  Object.assign(env, { FLEET_RESULTS, FLEET_STEP: step, FLEET_RUN: run });
  addPreload(env, PROBE);
}

const report = ({ message, ...result }) =>
  write({ type: 'result', kind: 'test', at: now(), ...result, message: message && withoutMiddle(message) });
const withdraw = (file, id) => write({ type: 'withdraw', file, id });

/** A file is open from when it starts to load until it has run to its end. */
const openFile = (file) => report({ kind: 'file', file, id: 'open', name: '', status: 'unfinished' });
const closeFile = (file) => withdraw(file, 'open');
const failFile = (file, message, name = '') =>
  report({ kind: 'file', file, id: `file ${name}`, name, status: 'failed', message });

/** Cuts between lines, as a secret must be whole to be masked. */
function withoutMiddle(text) {
  if (text.length <= 2 * MAX_MESSAGE) return text;
  return `${text.slice(0, MAX_MESSAGE)}\n…${text.slice(-MAX_MESSAGE).replace(/^.*/, '')}`;
}

/** An error's type, message and stack. Tests may throw anything, and may change a message after its stack is made. */
function describeError(error) {
  if (typeof error?.message !== 'string') return typeof error === 'string' ? error : inspect(error);
  const stack = String(error.stack ?? '');
  if (stack && stack.includes(error.message)) return stack;
  return [`${error.name ?? 'Error'}: ${error.message}`, ...(stack.match(/^ +at .*/gm) ?? [])].join('\n');
}

const RETRIED = 'It passed only when it was tried again.';

module.exports = {
  begin,
  closeFile,
  describeError,
  end,
  enlist,
  failFile,
  isNarrowed,
  isSelected,
  isWorker: !!inheritedRun,
  openFile,
  plan,
  report,
  RETRIED,
  withdraw,
  withoutMiddle,
  write,
};
