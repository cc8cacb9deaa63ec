// Counts a failed test's errors from its output, so that an old one does not hide a new one.
const { existsSync, readFileSync } = require('node:fs');
const { resolve } = require('node:path');

const REPORT = /^ +(\S+\.go):(\d+): /gm;
const sources = new Map();

/** `t.Log` prints just as `t.Error` does, so the line that printed decides. Other packages' lines are loggers' mostly. */
function isError(folder, name, line) {
  const file = resolve(folder, name);
  if (!sources.has(file)) sources.set(file, existsSync(file) && readFileSync(file, 'utf8').split('\n'));
  const text = sources.get(file)?.[line - 1];
  return text ? !/\.(Log|Skip)f?\(/.test(text) : /\btesting\.go$/.test(name);
}

/** Subtests count as one, and so does the failure that a panic replaces, as the panic also ends the other tests. */
exports.countErrors = (output, folder, hasSubtests) => {
  const own = [...output.matchAll(REPORT)].filter(([, name, line]) => isError(folder, name, line)).length;
  return Math.max(own + Number(hasSubtests), 1) + Number(/^panic: /m.test(output));
};

/** What TestMain printed after the tests, without lines that differ only in their figures. */
exports.linesAfterTests = (output) => {
  const lines = (output.split(/^(?:PASS|FAIL)\n/m)[1] ?? '').split('\n');
  const own = lines.filter((line) => line.trim() && !/^(FAIL\t|exit status 1$|coverage: )/.test(line));
  return [...new Map(own.map((line) => [line.replace(/\S*\d\S*/g, ''), line])).values()];
};
