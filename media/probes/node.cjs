// Preloaded through NODE_OPTIONS into every Node process of a check's second run. It narrows the run to a few tests
// and records what each of them executes. src/evidence/failure/coverage.ts writes the plan and reads the records.
'use strict';
const childProcess = require('node:child_process');
const { openSync, writeSync } = require('node:fs');
const { join } = require('node:path');
const { threadId } = require('node:worker_threads');
const { projectScript, pathOf } = require('./script.cjs');

const plan = JSON.parse(process.env.FLEET_PROBE);
const main = (process.argv[1] ?? '').replaceAll('\\', '/');
const titles = plan.titles.map((title) => title.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'));
const titlePattern = `(?:${titles.join('|')})$`;

if (/\/(npm|npx|pnpm|yarn)(-cli|-[\d.]+)?(\.[cm]?js)?$/.test(main)) stayPreloaded();
else if (process.execArgv.includes('--test')) narrowNodeTest();
else if (isAnotherTestFile()) process.exit(0);
else {
  narrowRunner();
  record();
}

/** A package script that sets NODE_OPTIONS would drop this file. The shell joins the two quoted parts. */
function stayPreloaded() {
  if (process.platform === 'win32') return;
  const { spawn } = childProcess;
  const keep = (argument) => String(argument).replace(/(?<=^|\s)NODE_OPTIONS=/g, () => 'NODE_OPTIONS="$NODE_OPTIONS "');
  childProcess.spawn = (file, args, ...rest) => spawn(file, Array.isArray(args) ? args.map(keep) : args, ...rest);
}

/** `node --test` starts one process for each file, and passes its own options on to them. */
function narrowNodeTest() {
  if (!titles.length) return;
  const option = '--test-name-pattern';
  if (!process.allowedNodeEnvironmentFlags.has(option)) process.execArgv.push(`${option}=${titlePattern}`);
  else process.env.NODE_OPTIONS += ` ${option}=${JSON.stringify(titlePattern)}`;
}

function isAnotherTestFile() {
  if (!plan.file || !process.env.NODE_TEST_CONTEXT || process.env.FLEET_PROBE_INSIDE) return false;
  process.env.FLEET_PROBE_INSIDE = '1';
  return process.argv[1] !== plan.file;
}

function narrowRunner() {
  const runner = /\/_?(jest|vitest|mocha)(\.[cm]?js)?$/.exec(main)?.[1];
  if (!runner || !plan.file) return;
  // A runner's own coverage would empty ours.
  if (runner !== 'mocha') {
    process.argv = process.argv.filter((argument) => !/^--coverage(\.|=|$)/.test(argument));
    process.argv.push('--coverage=false', runner === 'jest' ? plan.file.replace(/\W/g, '.') : plan.file);
  }
  const hasFilter = process.argv.some((argument) => /^(-[tg]|--testNamePattern|--f?grep)(=|$)/.test(argument));
  if (titles.length && !hasFilter) process.argv.push(runner === 'mocha' ? '--grep' : '-t', titlePattern);
}

function record() {
  const session = new (require('node:inspector').Session)();
  session.connect();
  // A session on its own thread answers before `post` returns.
  const ask = (method, parameters) => {
    let answer;
    session.post(method, parameters, (_error, result) => (answer = result));
    return answer;
  };
  const scripts = new Map();
  // Opened before any test can change `Object.prototype`, which Node's own handling of options trips over.
  const records = openSync(join(plan.records, `${process.pid}-${threadId}`), 'a');
  // A process that a test starts belongs to that test.
  let test = process.env.FLEET_PROBE_TEST;

  /** Writes down what has run since the last call. Runners kill their workers, so nothing waits for the exit. */
  function switchTo(nextTest) {
    const { result } = ask('Profiler.takePreciseCoverage');
    const functions = result.flatMap(({ scriptId, functions }) => scripts.get(scriptId)?.executed(functions) ?? []);
    if (functions.length || test) writeSync(records, `${JSON.stringify({ test, functions })}\n`);
    test = nextTest;
    if (test) process.env.FLEET_PROBE_TEST = test;
    else delete process.env.FLEET_PROBE_TEST;
  }

  session.on('Runtime.bindingCalled', ({ params }) => switchTo(params.payload || undefined));
  session.on('Debugger.scriptParsed', ({ params }) => {
    const { scriptId, url, sourceMapURL, executionContextId } = params;
    if (pathOf(url) !== plan.file) {
      const readSource = () => ask('Debugger.getScriptSource', { scriptId }).scriptSource;
      scripts.set(scriptId, projectScript(url, sourceMapURL, readSource, plan.roots));
    } else if (process.argv[1] === plan.file) {
      const { beforeEach, afterEach } = require('node:test');
      beforeEach(({ name }) => switchTo(name));
      afterEach(() => switchTo(undefined));
    } else {
      // Jest runs a test file in a context of its own, which only the inspector can reach.
      ask('Runtime.addBinding', { name: 'fleetSwitchTo', executionContextId });
      ask('Runtime.evaluate', { expression: `(${watchTests})(fleetSwitchTo)`, contextId: executionContextId });
    }
  });
  ask('Runtime.enable');
  ask('Debugger.enable');
  ask('Debugger.setSkipAllPauses', { skip: true });
  ask('Profiler.enable');
  ask('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  process.on('exit', () => switchTo(undefined));
}

/** Runs beside the test file just before it loads, when its runner is ready to take hooks. */
function watchTests(switchTo) {
  const runner = globalThis.__vitest_index__ ?? globalThis;
  // A declared parameter would make Jest and Mocha wait for a callback.
  runner.beforeEach(function () {
    switchTo(arguments[0]?.task?.name ?? this?.currentTest?.title ?? runner.expect.getState().currentTestName);
  });
  runner.afterEach(() => void switchTo(''));
}
