// Listens to node-tap's runner, which starts a process for each test file and reads TAP from it.
'use strict';
const { resolve } = require('node:path');
const { createInterface } = require('node:readline');
const { begin, closeFile, end, failFile, isSelected, openFile, report } = require('./events.cjs');
const { onSpawn } = require('./spawning.cjs');

const MAX_STDERR = 20_000;
const POINT = /^( *)(not )?ok \d+(?: -)? ?(.*?)(?: # (skip|todo|time=).*?)?( \{)?$/i;
const SUBTEST = /^( *)# Subtest(?:: (.*))?$/;
const INDENT = 4;

function watch() {
  process.argv.push('--no-bail');
  onSpawn(({ child, args, env, cwd }) => {
    const script = args.findLast((argument) => /\.[cm]?[jt]sx?$/.test(argument));
    if (env.TAP_CHILD_ID === undefined || !script) return;
    if (process.env.FLEET_RESULTS) process.on('exit', end);
    begin('tap');
    delete env.FLEET_RESULTS;
    if (isSelected(resolve(cwd, script))) return child.once('spawn', () => listen(child, resolve(cwd, script)));
    delete env.NODE_OPTIONS;
    args.splice(1, Infinity, '--print', '"1..0 # not chosen"');
  });
}

function listen(child, file) {
  const tests = new Tests(file);
  let stderr = '';
  openFile(file);
  createInterface({ input: child.stdout, crlfDelay: Infinity }).on('line', (line) => tests.read(line));
  child.stderr?.on('data', (chunk) => (stderr = (stderr + chunk).slice(-MAX_STDERR)));
  child.prependOnceListener('close', (code) => {
    tests.endPoint();
    if (tests.isPlanned || code) closeFile(file);
    if (code && !tests.hasFailed) failFile(file, stderr.trim() || `It exited with ${code}.`);
  });
}

/** The subtests in one file's TAP. Each assertion outside any is a test too. */
class Tests {
  /** The file, and the subtests that have begun and not ended, from the outside in. */
  open = [{ titles: [] }];
  count = 0;

  constructor(file) {
    this.file = file;
  }

  read(line) {
    const { point } = this;
    // What follows a test point further in, between `---` and `...`, is its YAML.
    if (point && (point.lines.length || line === `${point.indent}  ---`)) {
      point.lines.push(line.slice(point.indent.length + 2));
      if (line === `${point.indent}  ...`) this.endPoint();
      return;
    }
    this.endPoint();
    const [isSubtest, margin, title = ''] = SUBTEST.exec(line) ?? [];
    const [isPoint, indent, not, name, directive = '', isBuffered] = POINT.exec(line) ?? [];
    if (isSubtest) this.beginTest(margin.length / INDENT, title);
    if (isPoint) this.point = { indent, not, name, isSkipped: /skip|todo/i.test(directive), isBuffered, lines: [] };
    this.isPlanned ||= /^1\.\.\d+/.test(line);
  }

  beginTest(depth, title) {
    const titles = [...(this.open[depth]?.titles ?? []), title.replace(/\\([\\#])/g, '$1')];
    const test = { id: String(this.count++), titles, failures: [] };
    this.open.splice(depth + 1, Infinity, test);
    this.tell(test, 'unfinished');
    return test;
  }

  endPoint() {
    if (!this.point) return;
    const { indent, not, name, isSkipped, isBuffered, lines } = this.point;
    this.point = undefined;
    const depth = indent.length / INDENT;
    const [around, ended] = [this.open[depth], this.open.splice(depth + 1)[0]];
    // A buffered subtest gives its result before its parts.
    const test = isBuffered || (!ended && (isSkipped || !depth)) ? this.beginTest(depth, name) : ended;
    if (!isBuffered) this.open.splice(depth + 1);
    const isFailure = not && !isSkipped;
    const owner = test ?? around;
    if (!owner) return;
    this.hasFailed ||= isFailure;
    if (isFailure && (!ended || lines.length > 0)) owner.failures.push(this.describe(name, lines));
    if (isFailure || test) this.tell(owner, isFailure ? 'failed' : isSkipped ? 'skipped' : 'passed');
  }

  tell({ id, titles, failures }, status) {
    const message = failures.join('\n');
    report({ id, file: this.file, name: titles.join(' > '), status, message, errors: failures.length });
  }

  /** As an error with its stack, which is how the rest of Fleet reads a failure. */
  describe(name, lines) {
    const yaml = lines.slice(1, -1).join('\n');
    const block = (key) => new RegExp(`^${key}:.*\\n((?: .*\\n?|\\n)*)`, 'm').exec(yaml)?.[1] ?? '';
    const frames = block('stack')
      .split('\n')
      .filter((frame) => frame.trim())
      .map((frame) => `    at ${frame.trim().replace(/(?<=^|\()[^(]+?(?=:\d+:\d+\)?$)/, (path) => resolve(path))}`);
    const type = /^tapCaught:/m.test(yaml) ? (/^type: (\w+)/m.exec(yaml)?.[1] ?? 'Error') : 'AssertionError';
    return [`${type}: ${name}`, block('diff').trimEnd(), ...frames].filter(Boolean).join('\n');
  }
}

module.exports = { watch };
