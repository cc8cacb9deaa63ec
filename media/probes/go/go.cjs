// Stands in for `go` on the PATH. It runs `go test` with -json, records each result, and prints what `go test` would have.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { begin, capture, leaveOut, only, record, run, start } = require('../shim.cjs');
const { parseTestCommand } = require('./arguments.cjs');
const { printer } = require('./console.cjs');
const { countErrors, linesAfterTests } = require('./errors.cjs');

const FIELDS =
  '{{.ImportPath}}\t{{.Dir}}\t{{join .IgnoredGoFiles "/"}}{{range .TestGoFiles}}\t{{.}}{{end}}{{range .XTestGoFiles}}\t{{.}}{{end}}';
const STATUSES = { pass: 'passed', fail: 'failed', skip: 'skipped' };
const TEST_FUNCTION = /^func\s+((?:Test|Fuzz|Example)[\p{L}\p{N}_]*)\s*\(/gmu;

async function main(args) {
  const command = parseTestCommand(args);
  const packages = command && listPackages(command);
  if (!packages?.size) return run('go', args);
  begin('go');
  // Go opens a file to read its build constraint, which is not to load it.
  leaveOut([...packages.values()].flatMap(({ leftOut }) => leftOut));

  const chosen = [...packages.values()].filter((found) => !only || wantedIn(found).length);
  if (!chosen.length) return 0;
  const targets = (some) => (command.namesFiles ? command.packages : some.map(({ path }) => path));
  const test = (targets, names) => runTests(command, packages, targets, names);
  const code = await (only ? test(targets(chosen), chosen.flatMap(wantedIn)) : test(command.packages));

  // A panic or an exit ends the package's binary, and with it the tests that had not started.
  for (const found of command.filtersTests ? [] : chosen)
    while (found.wasCutShort) {
      found.wasCutShort = false;
      const left = wantedIn(found).filter((name) => !found.statuses.has(name));
      if (left.length) await test(targets([found]), left);
    }
  if (code === 1 && command.endsWithVerdict) console.log('FAIL');
  return code;
}

/** Each package by its import path, with the file of each of its tests. */
function listPackages({ before, buildFlags, packages }) {
  const listed = capture('go', [...before, 'list', '-e', '-f', FIELDS, ...buildFlags, ...packages]) ?? '';
  const rows = listed.split(/\r?\n/).filter(Boolean);
  return new Map(
    rows.map((row) => {
      const [path, folder, ignored, ...names] = row.split('\t');
      const sources = names.map((name) => join(folder, name));
      const testsOf = (file) => [...readFileSync(file, 'utf8').matchAll(TEST_FUNCTION)].map(([, name]) => [name, file]);
      const leftOut = ignored.split('/').flatMap((name) => (name ? join(folder, name) : []));
      const files = new Map(sources.flatMap(testsOf));
      return [path, { path, folder, sources, leftOut, files, statuses: new Map(), failures: [] }];
    }),
  );
}

function wantedIn({ path, files }) {
  const isWanted = (test) => (asked) =>
    (!asked.file || asked.file === files.get(test)) &&
    (!asked.name || asked.name === path || `${asked.name} > `.startsWith(`${path} > ${test} > `));
  return [...files.keys()].filter((test) => test !== 'TestMain' && (!only || only.some(isWanted(test))));
}

async function runTests(command, packages, targets, names) {
  const filter = names && !command.filtersTests ? [`-run=^(${names.join('|')})$`] : [];
  // Any -count keeps the cache out, and the user's own comes later and wins.
  const flags = ['-json', '-count=1', '-failfast=false', ...filter];
  const print = printer(command);
  const outputs = new Map();
  const take = (key) => [outputs.get(key) ?? '', outputs.delete(key)][0];
  let compilerOutput = '';

  /** Before Go 1.20, the package's ending goes to the test that cut it short. A test's own ending follows its report. */
  function corrected(event) {
    const { Action, Package, Test } = event;
    if (!Test || !STATUSES[Action]) return event;
    const wasReported = outputs.get(`${Package} ${Test}`)?.includes(`--- ${Action.toUpperCase()}: ${Test} (`);
    return wasReported ? event : { ...event, Test: undefined };
  }

  function handle(event) {
    print(event);
    if (event.Action === 'build-output') compilerOutput += event.Output;
    const found = packages.get(event.Package);
    if (!found) return;
    const key = (test) => `${found.path} ${test ?? ''}`;
    const set = (test, status, message, errors) => {
      const file = found.files.get(test.split('/')[0]);
      if (found.statuses.get(test) === 'failed' || !file) return;
      found.statuses.set(test, status);
      const result = {
        kind: 'test',
        file,
        name: [found.path, ...test.split('/')].join(' > '),
        status,
        message,
        errors,
      };
      if (status === 'failed') found.failures.push(result);
      record(result);
    };
    const { Action, Test, Output } = event;
    const status = STATUSES[Action];

    if (Output) {
      outputs.set(key(Test), (outputs.get(key(Test)) ?? '') + Output);
      // Before Go 1.20, a result is missed when the test's own output ends without a newline.
      const missed = /\S--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)\n$/.exec(Output);
      if (missed?.[2] === Test && Test) (found.missed ??= new Map()).set(Test, missed[1].toLowerCase());
    } else if (Action === 'run') set(Test, 'unfinished');
    else if (status && Test) {
      const output = take(key(Test));
      if (/^panic: /m.test(output) && status === 'failed') found.wasCutShort = true;
      if (!found.statuses.has(Test)) return;
      if (status !== 'failed') return set(Test, status);
      const hasSubtests = [...found.statuses.keys()].some((other) => other.startsWith(`${Test}/`));
      set(Test, status, describe(output), countErrors(output, found.folder, hasSubtests));
    } else if (status) {
      const open = () => [...found.statuses].filter(([, known]) => known === 'unfinished').map(([test]) => test);
      for (const test of open())
        if (found.missed?.has(test)) handle({ ...event, Test: test, Action: found.missed.get(test) });
      const output = take(key());
      for (const test of open()) {
        if (!outputs.has(key(test))) continue;
        set(test, 'unfinished', describe(take(key(test)) + output) || undefined);
        found.wasCutShort = true;
      }
      // Beside a failed test, the exit status cannot tell whether TestMain's last words are a failed check or a log.
      const late = found.files.has('TestMain') ? linesAfterTests(output) : [];
      for (const { message, errors, ...test } of found.failures.splice(0))
        if (late.length) record({ ...test, message: [message, ...late].join('\n'), errors: errors + late.length });
      const isExplained = [...found.statuses.values()].some((known) => known === 'failed' || known === 'unfinished');
      if (status === 'failed' && !isExplained)
        fail(found, event.FailedBuild ? undefined : describe(output), late.length);
    }
  }

  const broken = new Map();
  const fail = (found, message, errors) => broken.set(found, { message, errors });
  const code = await run('go', [...command.before, 'test', ...flags, ...targets, ...command.flags], {
    onLine(line) {
      if (line.startsWith('{"')) return handle(corrected(JSON.parse(line)));
      // Before Go 1.24, a failed build is told in plain text.
      const found = packages.get(/^FAIL\t(\S+) \[\w+ failed\]/.exec(line)?.[1]);
      if (found) fail(found);
      console.log(line);
    },
    onError: (text) => (compilerOutput += text),
  });
  for (const [{ path, sources }, { message, errors }] of broken) {
    const blocks = compilerOutput.split(/^(?=# )/m);
    const own = blocks.filter((block) => block.split(/\s/)[1]?.replace(/_test$/, '') === path);
    // The tests of a package are one binary, so none of its files could run.
    for (const file of sources.length ? sources : [undefined])
      record({
        kind: 'file',
        file,
        name: path,
        status: 'failed',
        message: message ?? (own.length ? own : blocks).join(''),
        errors,
      });
  }
  return code;
}

const describe = (output) =>
  output
    .replace(/^(?:\s*(?:=== [A-Z]+ |--- [A-Z]+: ).*|FAIL(?:\t.*)?|PASS|goroutine \d+ .*)\n/gm, '')
    .replace(/^.*\n\t.*\/src\/(?:runtime|testing)\/.*\n/gm, '')
    .replace(/ \+0x[\da-f]+$/gm, '')
    .trim();

start(main);
