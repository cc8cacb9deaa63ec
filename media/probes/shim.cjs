// What the programs share that stand in for a runner on the PATH. src/runners/adapters/shim.ts writes their launchers.
const { spawn, spawnSync } = require('node:child_process');
const { randomUUID } = require('node:crypto');
const { once } = require('node:events');
const { appendFileSync, readFileSync } = require('node:fs');
const { constants } = require('node:os');
const { join } = require('node:path');
const { createInterface } = require('node:readline');

const DRAIN_MS = 1000;

const { env } = process;
// The launcher changed these for this process alone.
if (env.FLEET_NODE_OPTIONS) env.NODE_OPTIONS = env.FLEET_NODE_OPTIONS;
else delete env.NODE_OPTIONS;
delete env.FLEET_NODE_OPTIONS;
delete env.ELECTRON_RUN_AS_NODE;

const [planFile, ...args] = process.argv.slice(2);
const plan = JSON.parse(readFileSync(planFile, 'utf8'));
/** A shim that another one started reports as a part of that one's run. */
let run = env.FLEET_RUN;
let hasBegun = false;

const emit = (event) => appendFileSync(join(plan.records, 'shims.jsonl'), `${JSON.stringify({ run, ...event })}\n`);

exports.only = plan.only;
exports.shimFor = (name) => join(plan.records, name, name);
exports.record = (result) => emit({ type: 'result', name: '', ...result });
exports.leaveOut = (files) => emit({ type: 'leftOut', files });

exports.begin = (runner) => {
  env.FLEET_RUN = run = randomUUID();
  hasBegun = true;
  delete env.FLEET_RESULTS;
  emit({ type: 'begin', step: env.FLEET_STEP ?? '', runner });
};

exports.start = async (main) => {
  const ending = await main(args);
  if (hasBegun) emit({ type: 'end' });
  process.exitCode = ending;
};

/** A program's output, if it succeeds. */
exports.capture = (program, args) => {
  const { status, stdout } = spawnSync(program, args, {
    encoding: 'utf8',
    maxBuffer: Infinity,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  return status === 0 ? stdout : undefined;
};

/** Runs a program and gives its exit code. `onLine` takes its output over; `onError` only listens. */
exports.run = async (program, args, { onLine, onError } = {}) => {
  const child = spawn(program, args, { stdio: ['inherit', onLine ? 'pipe' : 'inherit', onError ? 'pipe' : 'inherit'] });
  if (onLine) createInterface({ input: child.stdout, crlfDelay: Infinity }).on('line', onLine);
  child.stderr?.setEncoding('utf8').on('data', (text) => {
    process.stderr.write(text);
    onError(text);
  });
  const closed = once(child, 'close');
  const [code, signal] = await once(child, 'exit');
  // A process that a test left running may hold the pipes open for ever.
  const timer = setTimeout(() => setImmediate(() => child.stdio.forEach((stream) => stream?.destroy())), DRAIN_MS);
  await closed;
  clearTimeout(timer);
  return code ?? 128 + constants.signals[signal];
};
