// Runs one test binary with the JSON output of Rust's test harness, and records each result.
const { existsSync, readFileSync } = require('node:fs');
const { dirname, join, relative, resolve } = require('node:path');
const { capture, only, record, run, start } = require('../shim.cjs');
const { isWanted, JSON_FLAGS, watch, withoutFormat, WORKSPACE } = require('./events.cjs');

const TAKES_VALUE = /^--(skip|test-threads|color|logfile|shuffle-seed)$/;

async function main([binary, ...args]) {
  const depInfo = `${binary.replace(/\.exe$/, '')}.d`;
  const rootSource = existsSync(depInfo) && /^(.+):$/m.exec(readFileSync(depInfo, 'utf8'))?.[1];
  if (!rootSource || args.includes('--list')) return run(binary, args);
  const source = resolve(WORKSPACE.root, rootSource.replaceAll('\\ ', ' '));
  const target = `${process.env.CARGO_PKG_NAME} > ${relative('.', source).replaceAll('\\', '/')}`;
  // Only the standard harness reads this variable. A target with `harness = false` is one test.
  if (!readFileSync(binary).includes('RUST_TEST_SHUFFLE_SEED'))
    return runWhole(binary, args, { file: source, name: target });

  const identify = (test) => ({ file: fileOf(source, test), name: [target, ...test.split('::')].join(' > ') });
  const flags = withoutFormat(args);
  const listed = (capture(binary, [...flags, '--list', '--format=terse']) ?? '').matchAll(
    /^(.+): (?:test|benchmark)\r?$/gm,
  );
  let left = [...listed].map(([, test]) => test).filter((test) => isWanted(identify(test)));
  if (only && !left.length) return 0;

  const options = flags.filter(
    (word, index) => word !== '--exact' && (word.startsWith('-') || TAKES_VALUE.test(flags[index - 1])),
  );
  let selection = only ? [...options, '--exact', ...left] : flags;
  let code = 0;
  for (;;) {
    const seen = await watch(
      binary,
      [...JSON_FLAGS, ...selection],
      args,
      (test) => left.includes(test) && identify(test),
    );
    code ||= seen.code;
    if (seen.code && !seen.isExplained)
      record({ kind: 'file', file: source, name: target, status: 'failed', message: seen.errors });
    // An exit or an abort ends the binary, and with it the tests that had not started.
    left = left.filter((test) => !seen.started.has(test));
    if (!left.length || !seen.started.size) return code;
    selection = [...options, '--exact', ...left];
  }
}

async function runWhole(binary, args, test) {
  if (!isWanted(test)) return 0;
  record({ kind: 'test', ...test, status: 'unfinished' });
  const code = await run(binary, args);
  record({ kind: 'test', ...test, status: code ? 'failed' : 'passed' });
  return code;
}

/** The file of the innermost module around the test that has a file of its own. */
function fileOf(rootSource, test) {
  const modules = test.split('::').slice(0, -1);
  const paths = modules.map((_, index) => join(dirname(rootSource), ...modules.slice(0, index + 1)));
  return paths.flatMap((path) => [join(path, 'mod.rs'), `${path}.rs`]).findLast(existsSync) ?? rootSource;
}

start(main);
