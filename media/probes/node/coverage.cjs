// Preloaded through NODE_OPTIONS into every Node process of a check's second run. It narrows the run to a few tests
// and records what each of them executes. Fleet writes the plan and reads the records.
'use strict';
const { spawnSync } = require('node:child_process');
const { openSync, writeSync } = require('node:fs');
const { join } = require('node:path');
const { threadId } = require('node:worker_threads');
const { watchExperiment } = require('./experiment.cjs');
const { projectScript, pathOf } = require('./script.cjs');
const { isPackageManager, stayPreloaded } = require('./spawning.cjs');

const plan = JSON.parse(process.env.FLEET_PROBE);
const main = (process.argv[1] ?? '').replaceAll('\\', '/');
const titles = plan.titles.map((title) => title.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'));
const titlePattern = `(?:${titles.join('|')})$`;
const options = [...process.execArgv, process.env.NODE_OPTIONS].join(' ');
const isTestCommand = process.execArgv.includes('--test');
const isOneProcess = isTestCommand && /-test-isolation[= ]none/.test(options);

if (isPackageManager) stayPreloaded(__filename, 'FLEET_PROBE');
else if (isTestCommand && !isOneProcess) narrowNodeTest();
else if (isOneProcess && titles.length && !/--test-name-pattern/.test(options)) restartNarrowed();
else if (isAnotherTestFile()) process.exit(0);
else {
  if (/\/cross-env/.test(main)) stayPreloaded(__filename, 'FLEET_PROBE');
  narrowRunner();
  record();
}

/** Node has read its options by now, and starts no process that could be given others. */
function restartNarrowed() {
  const narrowed = [`--test-name-pattern=${titlePattern}`, ...process.execArgv, ...process.argv.slice(1)];
  process.exit(spawnSync(process.execPath, narrowed, { stdio: 'inherit' }).status ?? 1);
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
  // Vitest 5 gives its modules source maps only when a debugger seems to be listening.
  if (runner === 'vitest') require('node:inspector').url = () => '';
  if (!runner || !(plan.file || plan.scratch)) return;
  // A runner's own coverage would empty ours.
  if (runner !== 'mocha') {
    process.argv = process.argv.filter((argument) => !/^--coverage(\.|=|$)/.test(argument));
    process.argv.push('--coverage=false');
    if (plan.file) process.argv.push(runner === 'jest' ? plan.file.replace(/\W/g, '.') : plan.file);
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
  const records = openSync(join(plan.records, `${process.pid}-${threadId}.jsonl`), 'a');
  // A process that a test starts belongs to that test.
  let test = process.env.FLEET_PROBE_TEST;
  const onStart = () => switchTo('experiment');
  const experiment = plan.scratch && watchExperiment({ session, ask, onStart });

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
    const readSource = () => ask('Debugger.getScriptSource', { scriptId }).scriptSource;
    const script = projectScript(url, sourceMapURL, readSource, plan.roots);
    if (script && plan.scratch?.includes(pathOf(url))) {
      experiment.loadedScratch(scriptId, script, pathOf(url));
      if (process.env.JEST_WORKER_ID || process.env.VITEST) hookInto(executionContextId);
    } else if (pathOf(url) !== plan.file) {
      scripts.set(scriptId, script);
    } else if (isOneProcess || process.argv[1] === plan.file) {
      const { beforeEach, afterEach } = require('node:test');
      beforeEach(({ name }) => switchTo(name));
      afterEach(() => switchTo(undefined));
    } else hookInto(executionContextId);
  });

  /** Jest runs a test file in a context of its own, which only the inspector can reach. */
  function hookInto(executionContextId) {
    ask('Runtime.addBinding', { name: 'fleetSwitchTo', executionContextId });
    ask('Runtime.evaluate', { expression: `(${watchTests})(fleetSwitchTo)`, contextId: executionContextId });
  }

  ask('Runtime.enable');
  ask('Debugger.enable');
  ask('Debugger.setSkipAllPauses', { skip: true });
  ask('Profiler.enable');
  ask('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  process.on('exit', () => switchTo(undefined));
  // A request begins with its connection, and the server is stopped by a signal.
  if (process.env.FLEET_SERVER) {
    require('node:diagnostics_channel').subscribe('net.server.socket', () => switchTo(undefined));
    process.on('SIGTERM', () => process.exit());
  }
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
