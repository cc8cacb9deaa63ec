// Rewrites a shell command so that each part of `a && b` is seen to end, and `b` runs although `a` failed.
'use strict';
const { randomBytes } = require('node:crypto');
const { appendFileSync, existsSync, readFileSync, writeFileSync, writeSync } = require('node:fs');
const { join } = require('node:path');

const IS_POSIX = process.platform !== 'win32';
/** What follows one of these relies on its success. */
const GUARD =
  /^(?:\w+=\S*\s+)*(?:\w+=\S*$|\w+=["$`]|(?:cd|pushd|popd|source|\.|eval|export|unset|set|test|\[|!|command|type|hash|which|grep|mkdir|mktemp|cp|mv|rm|ln|git|docker(?:-compose)?\s(?!.*\b(?:run|exec)\b).*|nvm|conda)(?:\s|$))/;
/** What must never follow a failure. */
const OUTWARD = /(?:^|[\s/:])(?:publish|deploy|release|push|commit|upload)\b/;
/** What only reads the source, and leaves nothing that a test could need. */
const LINTS =
  /^(?:npx |yarn |pnpm (?:exec )?|python3? -m |uv run )?(?:eslint|standard|xo|oxlint|biome|prettier|tsd|tstyche|attw|publint|tsc .*--noEmit|ruff check|flake8|mypy|pylint|pyright|go vet|golangci-lint|cargo clippy)(?!\S|.*(?:--(?:fix|write)|[;|&>\n]))/;
/** The start of a call of a shell script, up to the shell or the script. */
const BEFORE_SCRIPT =
  /^(?:\w+=[^\s'"]*\s+)*(?=(?:ba|da|z)?sh +[^\s-]|[\w./-]*\/[\w.-]+\.(?:ba)?sh(?:\s|$)|(?:\.\/)?(?:scripts?|ci)\/[\w-]+(?:\s|$))/;

/** The command with whatever is quoted, escaped or in brackets blanked out. Undefined if that cannot be told. */
function outline(command) {
  const closers = [];
  let bare = '';
  for (let at = 0; at < command.length; at++) {
    const [char, closer] = [command[at], closers.at(-1)];
    const isEscape = char === '\\' && closer !== "'";
    if (isEscape) bare += command[++at] === '\n' ? '  ' : '__';
    else if (char === closer) closers.pop();
    else if (
      closer === '"' ? char === '`' || (char === '(' && command[at - 1] === '$') : closer !== "'" && /['"`(]/.test(char)
    )
      closers.push(char === '(' ? ')' : char);
    if (!isEscape) bare += closer || closers.length ? '_' : char;
  }
  return closers.length ? undefined : bare;
}

/** A command is split only where `&&` alone decides what runs next. */
function partsOf(command) {
  const bare = (IS_POSIX && outline(command)) || '';
  const chain = bare.slice(bare.indexOf('&&')).replace(/&&\s*/g, '');
  if (!bare.includes('&&') || /(^|\s)#|<<|\[\[/.test(bare) || /\|\||[;\n]|(?<![<>|])&(?!>)/.test(chain))
    return [command];
  const starts = [-2, ...Array.from(bare.matchAll(/&&/g), ({ index }) => index)];
  const parts = starts.map((start, at) =>
    command.slice(start + 2, starts[at + 1]).replace(/^(\s|\\\n)+|(\s|\\\n)+$/g, ''),
  );
  return parts.includes('') ? [command] : parts;
}

const isGuard = (part) => GUARD.test(part.slice((outline(part) ?? '').search(/[^;\n]*$/)).trim());
const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
const write = (records, event) => appendFileSync(join(records, 'events.jsonl'), `${JSON.stringify(event)}\n`);

/** A command that sets one of the probes' variables is made to add to it. The shell joins the two parts. */
function keepingVariables(command, separators) {
  const bare = (IS_POSIX && outline(command)) || '';
  return command.replace(/(?<=^|[\s(;&])(\w+)=/g, (setting, name, at) => {
    const isInSubshell = bare[at] === '_' && !/['"`]/.test(command.slice(0, at));
    const isOwn = command.startsWith(`${setting} ELECTRON_RUN_AS_NODE`, at);
    const isSetting = Object.hasOwn(separators, name) && !isOwn && (bare.startsWith(setting, at) || isInSubshell);
    // A value that names the variable has put it where it should be.
    const value = command.slice(at, at + bare.slice(at).search(/\s|$/));
    return isSetting && !new RegExp(`\\$\\{?${name}\\b`).test(value)
      ? `${setting}"$${name}${separators[name]}"`
      : setting;
  });
}

/** Records that a step which was not split would, at a failure, leave other commands unrun. */
function noteChain(text, records, step) {
  const commands = text.split('&&').filter((part) => !isGuard(part.replace(/^[\s(]+/, '')) && !/^\s*echo\b/.test(part));
  if (commands.length > 1) write(records, { type: 'holdsChain', step });
}

const SCRIPT_FILE = [process.execPath, join(__dirname, 'script-file.cjs')].map(quote).join(' ');
const throughScriptFile = (part) =>
  IS_POSIX
    ? part.replace(
        BEFORE_SCRIPT,
        (settings) =>
          `${settings}FLEET_NODE_OPTIONS=$NODE_OPTIONS NODE_OPTIONS= ELECTRON_RUN_AS_NODE=1 ${SCRIPT_FILE} `,
      )
    : part;

/** Announces the command's steps. Its caller sets FLEET_STEP to `step`, and sees how the last step to start ends. */
function planSteps(command, records, parent, prefix = '') {
  const { skipsLinters } = JSON.parse(readFileSync(join(records, 'plan.json'), 'utf8'));
  const runnable = (part) => (IS_POSIX && skipsLinters && LINTS.test(part) ? ':' : throughScriptFile(part));
  const parts = partsOf(command.trim());
  const chain = randomBytes(4).toString('hex');
  const steps = parts.map((_, at) => `${chain}.${at}`);
  parts.forEach((name, at) => write(records, { type: 'step', step: steps[at], parent, name: prefix + name }));
  parts.forEach((part, at) => noteChain(part.replace(/'[^']*'|"[^"]*"/g, ''), records, steps[at]));
  write(records, { type: 'start', step: steps[0] });
  if (parts.length === 1) return { command: runnable(command), step: steps[0], steps, parts };
  const lines = parts.map((part, at) => {
    const mode = `${isGuard(part) ? 'halt' : 'go'}${OUTWARD.test(parts[at + 1] ?? '') ? '-stop' : ''}`;
    return `${runnable(part)} || fleet_code=$?; fleet_next ${mode} ${steps[at + 1] ?? "''"}`;
  });
  const start = `fleet_records=${quote(records)}; . ${quote(join(__dirname, 'steps.sh'))}`;
  return { command: [start, ...lines].join('; '), step: steps[0], steps, parts };
}

/**
 * Plans a script that a package manager or make is about to run. `end` takes its exit code and gives the one to pass
 * on: 0 where `mayDefer` and the scripts after it can safely run. The command then ends with `callersCode`.
 */
function planScript(script, records, mayDefer, prefix) {
  const hasFailed = existsSync(join(records, 'deferred'));
  const { command, step, steps, parts } = planSteps(script, records, process.env.FLEET_STEP, prefix);
  return {
    command:
      hasFailed && OUTWARD.test(script) ? 'exit 1' : keepingVariables(command, JSON.parse(process.env.FLEET_KEPT)),
    step,
    steps,
    end(code, callersCode = code) {
      const events = readFileSync(join(records, 'events.jsonl'), 'utf8');
      const last = steps.findLastIndex((id) => events.includes(JSON.stringify({ type: 'start', step: id })));
      write(records, { type: 'exit', step: steps[last], code });
      if (!code) return 0;
      const mustStop = code === 126 || code === 127 || last < parts.length - 1 || isGuard(parts[last]);
      if (mustStop) writeFileSync(join(records, 'halted'), '');
      if (!mayDefer || existsSync(join(records, 'halted'))) return code;
      writeSync(2, `[FAILED Fleet step ${steps[last]}]\n`);
      writeFileSync(join(records, 'deferred'), '');
      write(records, { type: 'deferred', code: callersCode });
      return 0;
    },
  };
}

module.exports = { keepingVariables, noteChain, planScript, planSteps };
