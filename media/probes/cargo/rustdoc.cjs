// Runs a crate's documentation tests with the JSON output of Rust's test harness, and records each result.
const { existsSync, readFileSync } = require('node:fs');
const { resolve, sep } = require('node:path');
const { only, run, start } = require('../shim.cjs');
const { JSON_FLAGS, watch, withoutFormat, WORKSPACE } = require('./events.cjs');

const target = `${process.env.CARGO_PKG_NAME} > doc`;

async function main(given) {
  const isPartOf = (flag) => (word, index) => flag.test(word) || flag.test(given[index - 1]);
  const testArgs = given.filter((_, index) => given[index - 1] === '--test-args');
  // Cargo hands Fleet's runner on, and with a runner the examples would share one process.
  const isRunner = isPartOf(/^--(test-)?runtool$/);
  if (!given.includes('--test') || testArgs.includes('--list'))
    return run(
      WORKSPACE.rustdoc,
      given.filter((word, index) => !isRunner(word, index)),
    );
  if (only && !only.some(mayBeHere)) return 0;

  const isReplaced = isPartOf(/^--((test-)?runtool|test-args)$/);
  const args = given.filter((word, index) => !isReplaced(word, index));
  const flags = [...JSON_FLAGS, ...withoutFormat(testArgs)].flatMap((flag) => ['--test-args', flag]);
  return (await watch(WORKSPACE.rustdoc, [...args, ...flags], testArgs, identify)).code;
}

const mayBeHere = ({ file, name }) =>
  name
    ? name.startsWith(`${target} > `)
    : file.startsWith(process.env.CARGO_MANIFEST_DIR + sep) && /```|~~~|include_str|\/\/[/!] {5}/.test(read(file));

const read = (file) => (existsSync(file) ? readFileSync(file, 'utf8') : '');

/** Rustdoc names an example by its line, which any edit above it moves. Its place within its comment is kept instead. */
function identify(test) {
  const [, path, item, line] = /^(.+?) - (.*?) ?\(line (\d+)\)/.exec(test) ?? [];
  if (!path) return undefined;
  const file = resolve(path);
  const above = read(file)
    .split('\n')
    .slice(0, line - 1);
  const comment = file.endsWith('.rs')
    ? above.slice(above.findLastIndex((text) => !/^\s*\/\/[/!]/.test(text)) + 1)
    : above;
  const place = Math.floor(comment.filter((text) => /```|~~~/.test(text)).length / 2) + 1;
  return { file, name: [target, ...item.split('::').filter(Boolean), `example ${place}`].join(' > ') };
}

start(main);
