const { resolve } = require('node:path');
const { only, record, run } = require('../shim.cjs');

const { root, rustdoc } = JSON.parse(process.env.FLEET_CARGO);
exports.WORKSPACE = { root, rustdoc: rustdoc ?? 'rustdoc' };
// A cargo that a test starts gets the real rustdoc.
if (rustdoc) process.env.RUSTDOC = rustdoc;
else delete process.env.RUSTDOC;

exports.JSON_FLAGS = ['-Zunstable-options', '--format=json'];
// Any value unlocks the harness's JSON. One that names no crate leaves the compiler as strict as it was.
process.env.RUSTC_BOOTSTRAP ??= 'fleet_probe';

const EVENT = /\{ "type": "(?:suite|test|bench|report)", .*\}$/;
const MAX_ERROR_LINES = 20;
/** Any other exit status after a failed test is a crash on top of it. */
const TESTS_FAILED = 101;
const STATUSES = { started: 'unfinished', ok: 'passed', failed: 'failed', ignored: 'skipped' };

exports.isWanted = (test) =>
  !only ||
  only.some(({ file, name }) => (!file || file === test.file) && (!name || `${test.name} > `.startsWith(`${name} > `)));

exports.withoutFormat = (args) =>
  args.filter(
    (word, index) => !/^(--format(=.*)?|-q|--quiet|-Z.*)$/.test(word) && !/^(--format|-Z)$/.test(args[index - 1]),
  );

/** Runs a harness, records the tests that `identify` knows, and prints what the user's own arguments would have given. */
exports.watch = async (program, args, usersArgs, identify) => {
  const print = /--format[= ]json/.test(usersArgs.join(' ')) ? (_, line) => console.log(line) : printer(usersArgs);
  const started = new Set();
  const running = new Map();
  let hasFailure = false;
  let errors = '';
  const code = await run(program, args, {
    onError: (text) => (errors = (errors + text).split('\n').slice(-MAX_ERROR_LINES).join('\n')),
    onLine(line) {
      // What a test writes past the harness may lack a newline.
      const found = EVENT.exec(line);
      const event = found && parse(found[0]);
      const test = event?.type === 'test' && identify(event.name);
      if (!event || (event.type === 'test' && !test)) return console.log(line);
      process.stdout.write(line.slice(0, found.index));
      print(event, found[0]);
      const status = test && STATUSES[event.event];
      if (status === 'unfinished') {
        running.set(event.name, test);
        started.add(event.name);
      } else if (!status || !running.delete(event.name)) return;
      hasFailure ||= status === 'failed';
      record({
        kind: 'test',
        id: `${process.pid} ${event.name}`,
        ...test,
        status,
        message: status === 'failed' ? describe(event) : undefined,
      });
    },
  });
  for (const [name, test] of running)
    record({
      kind: 'test',
      id: `${process.pid} ${name}`,
      ...test,
      status: 'unfinished',
      message: errors.trim() || undefined,
    });
  return { code, started, errors, isExplained: (hasFailure && code === TESTS_FAILED) || running.size > 0 };
};

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The panic, without what the test printed before it. */
function describe({ stdout = '', message = '' }) {
  const panic = stdout.slice(Math.max(stdout.search(/^thread '.*panicked at /m), 0));
  return `${panic}${message}`
    .replace(/^(thread '.*') \(\d+\)/gm, '$1')
    .replace(/^(?: +\d+: .*|note: .*RUST_BACKTRACE.*|stack backtrace:)\n/gm, '')
    .replace(/^ +at (.+)$/gm, (_, place) => `    at ${resolve(place)}`)
    .trim();
}

function printer(args) {
  const isTerse = args.some((word) => /^(-q|--quiet|(--format=)?terse)$/.test(word));
  const write = (text) => process.stdout.write(text);
  let ended = [];
  const section = (title, tests) => {
    const outputs = tests.map(({ name, stdout = '', message }) =>
      stdout || message ? `---- ${name} stdout ----\n${stdout}${message ? `note: ${message}` : ''}\n` : '',
    );
    write(
      `\n${title}:\n\n${outputs.join('')}\n${title}:\n${tests
        .map(({ name }) => `    ${name}\n`)
        .sort()
        .join('')}`,
    );
  };
  return (event) => {
    if (event.type === 'test') {
      const word = { ok: 'ok', failed: 'FAILED', ignored: event.message ? `ignored, ${event.message}` : 'ignored' }[
        event.event
      ];
      if (!word) return;
      ended.push(event);
      write(isTerse ? { o: '.', F: 'F', i: 'i' }[word[0]] : `test ${event.name} ... ${word}\n`);
    } else if (event.type === 'suite' && event.event === 'started') {
      ended = [];
      write(`\nrunning ${event.test_count} test${event.test_count === 1 ? '' : 's'}\n`);
    } else if (event.type === 'suite') {
      const { passed, failed, ignored, measured, filtered_out: filtered, exec_time: seconds = 0 } = event;
      if (args.includes('--show-output'))
        section(
          'successes',
          ended.filter((test) => test.event === 'ok'),
        );
      if (failed)
        section(
          'failures',
          ended.filter((test) => test.event === 'failed'),
        );
      write(`\ntest result: ${failed ? 'FAILED' : 'ok'}. ${passed} passed; ${failed} failed; ${ignored} ignored; `);
      write(`${measured} measured; ${filtered} filtered out; finished in ${seconds.toFixed(2)}s\n\n`);
    }
  };
}
