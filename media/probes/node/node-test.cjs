// Listens to node:test in the process that runs the tests. A reporter would hear of them late, from the parent, and
// would replace the user's own.
'use strict';
const EventEmitter = require('node:events');
const { existsSync } = require('node:fs');
const { basename, resolve } = require('node:path');
const { fileURLToPath, pathToFileURL } = require('node:url');
const {
  begin,
  closeFile,
  describeError,
  end,
  enlist,
  failFile,
  isSelected,
  isWorker,
  openFile,
  report,
  withdraw,
} = require('./events.cjs');
const { onEarlyExit } = require('./script-ending.cjs');
const { onSpawn } = require('./spawning.cjs');
const { failOutsideTests, watchForCrash } = require('./unhandled.cjs');

const RUNNER = 'node:test';
const MAX_STDERR = 20_000;
const entry = process.argv[1] && resolve(process.argv[1]);
const isTestCommand = process.execArgv.includes('--test');

function watch() {
  if (isWorker) return watchFile();
  if (isTestCommand) begin(RUNNER);
  onTestsStream((stream) => {
    if (!isTestCommand && !process.env.FLEET_RESULTS) return;
    begin(RUNNER);
    const isRunByApi = isCalledByRunner();
    if (!isTestCommand && !isRunByApi && /[._-](test|spec)\.\w+$/.test(entry) && !isSelected(entry)) {
      end();
      process.exit(0);
    }
    const fileOf = ({ file }) => (isTestCommand || isRunByApi ? file && pathOf(file) : entry);
    const children = isTestCommand || isRunByApi ? watchChildren() : new Map();
    listen(stream, fileOf, children, end);
  });
}

const pathOf = (file) => (file.startsWith('file:') ? fileURLToPath(file) : file);

function isCalledByRunner() {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 20;
  const { stack } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return stack.includes('node:internal/test_runner/runner:');
}

/** The first stream of test events is this process's own. It is an emitter, and every emitter passes through `init`. */
function onTestsStream(listener) {
  let isSeen = false;
  const notice = (emitter) => {
    if (isSeen || emitter.constructor?.name !== 'TestsStream') return;
    isSeen = true;
    listener(emitter);
  };
  const { init } = EventEmitter;
  EventEmitter.init = function (...parameters) {
    init.apply(this, parameters);
    notice(this);
  };
  if (!isTestCommand) return;
  // With all files in one process, Node makes the stream before it loads this probe.
  const { emit } = EventEmitter.prototype;
  EventEmitter.prototype.emit = function (...parameters) {
    notice(this);
    if (isSeen) EventEmitter.prototype.emit = emit;
    return emit.apply(this, parameters);
  };
}

/** Enlists the process of each test file. Gives the end of what each wrote to standard error. */
function watchChildren() {
  const children = new Map();
  onSpawn(({ child, args, env, cwd }) => {
    if (!env.NODE_TEST_CONTEXT?.startsWith('child')) return;
    enlist(env);
    const file = resolve(cwd, args.findLast((argument) => /\.[cm]?[jt]sx?$/.test(argument)) ?? args.at(-1));
    children.set(file, '');
    child.on('spawn', () =>
      child.stderr.on('data', (text) => children.set(file, (children.get(file) + text).slice(-MAX_STDERR))),
    );
  });
  return children;
}

/** In the process of one test file. */
function watchFile() {
  begin(RUNNER);
  if (!isSelected(entry)) process.exit(0);
  openFile(entry);
  let hasTests = false;
  onTestsStream((stream) => {
    stream.once('test:enqueue', () => (hasTests = true));
    listen(
      stream,
      () => entry,
      new Map(),
      () => {
        closeFile(entry);
        watchForCrash(entry);
      },
    );
  });
  // Node takes a file without tests for one test, which passes by exiting with 0. Only the file may say when.
  const passAsScript = (code) => {
    if (hasTests || code) return;
    report({ file: entry, name: basename(entry), status: 'passed' });
    closeFile(entry);
  };
  let hasDrained = false;
  process.on('beforeExit', () => (hasDrained = true));
  process.on('exit', (code) => hasDrained && passAsScript(process.exitCode ?? code));
  onEarlyExit((stack, code) => {
    const caller = stack
      .split('\n')
      .find((frame) => /:\d+:\d+/.test(frame) && !frame.includes(__dirname) && !/[( ]node:/.test(frame));
    if ([entry, pathToFileURL(entry).href].some((place) => caller?.includes(place))) passAsScript(code);
  });
}

function listen(stream, fileOf, children, onEnd) {
  /** Tests start in any order, and are reported in the order in which they are written. */
  const running = [];
  const [started, reported] = [[], []];
  let count = 0;
  const placeOf = ({ nesting, name, file, line, column }) => [nesting, name, file, line, column].join();
  // Node stands a test in for each file, named by its path.
  const isFile = ({ nesting, name, file }) =>
    nesting === 0 && (file ? resolve(name) === pathOf(file) : existsSync(name));

  stream.on('test:dequeue', (test) => {
    if (children.size || isFile(test)) return;
    const [id, file, parent] = [String(count++), fileOf(test), started[test.nesting - 1]];
    started.splice(test.nesting, Infinity, { id, file, name: test.name });
    running.push({ id, place: placeOf(test) });
    // A suite cannot be told from a test until it ends. What is unfinished is the innermost.
    if (running.some((other) => other.id === parent?.id)) withdraw(parent.file, parent.id);
    report({ id, file, name: started.map(({ name }) => name).join(' > '), status: 'unfinished' });
  });
  stream.on('test:start', ({ nesting, name }) => reported.splice(nesting, Infinity, name));
  const onResult = (test) => {
    const { error, type } = test.details;
    const file = isFile(test) ? resolve(test.name) : fileOf(test);
    const message = error && describeError(error.cause ?? error);
    if (isFile(test)) {
      if (!error || error.failureType === 'subtestsFailed') return;
      closeFile(file);
      return failFile(
        file,
        children
          .get(file)
          ?.replace(/^Node\.js v.*/m, '')
          .trim() || message,
      );
    }
    if (children.size) return;
    const at = running.findIndex(({ place }) => place === placeOf(test));
    const id = at < 0 ? String(count++) : running.splice(at, 1)[0].id;
    const name = [...reported.slice(0, test.nesting), test.name].join(' > ');
    const status = statusOf(test);
    const hasOwnError = error && error.failureType !== 'subtestsFailed';
    // Its subtests count as one error, so that one of its own shows beside theirs.
    const errors = hasOwnError && reported.length > test.nesting + 1 ? 2 : undefined;
    if (type !== 'suite' || status === 'skipped')
      return report({ id, file, name, status, ...(status !== 'skipped' && { message, errors }) });
    withdraw(file, id);
    if (hasOwnError) failFile(file, message, name);
  };
  stream.on('test:pass', onResult).on('test:fail', onResult);
  stream.on('test:diagnostic', ({ message }) => {
    if (!children.size && /^(Error|Warning): .* asynchronous activity after/s.test(message))
      failOutsideTests(isTestCommand ? undefined : entry, message, isTestCommand ? undefined : '');
  });
  stream.on('test:plan', ({ nesting }) => nesting === 0 && onEnd());
}

function statusOf({ skip, todo, expectFailure, details: { error } }) {
  if (skip !== undefined || todo !== undefined || (expectFailure && !error)) return 'skipped';
  if (!error) return 'passed';
  return ['cancelledByParent', 'testAborted'].includes(error.failureType) ? 'unfinished' : 'failed';
}

module.exports = { watch };
