// Reaches into the processes that this one starts.
'use strict';
const { ChildProcess } = require('node:child_process');
const { keepingVariables } = require('../shell.cjs');

/** Calls `prepare` before each child starts. It may change `args` and `env`. */
function onSpawn(prepare) {
  const { spawn } = ChildProcess.prototype;
  ChildProcess.prototype.spawn = function (options) {
    const env = Object.fromEntries((options.envPairs ?? []).map((pair) => pair.split(/(?<=^=?[^=]+)=/)));
    prepare({ child: this, args: options.args, env, cwd: options.cwd || process.cwd() });
    return spawn.call(this, { ...options, envPairs: Object.entries(env).map((pair) => pair.join('=')) });
  };
}

const isPackageManager = /[\\/](npm|npx|pnpm|yarn)(-cli|-[\d.]+)?(\.[cm]?js)?$/.test(process.argv[1] ?? '');

const preloadOf = (probe) => `--require ${JSON.stringify(probe)}`;

function addPreload(env, probe) {
  if (!env.NODE_OPTIONS?.includes(preloadOf(probe)))
    env.NODE_OPTIONS = `${preloadOf(probe)} ${env.NODE_OPTIONS ?? ''}`.trim();
}

/** Whether a package manager is handing one of a package's scripts to a POSIX shell. */
const isPackageScript = ({ args, env }) =>
  args[1] === '-c' && !!env.npm_lifecycle_script && args.at(-1).startsWith(env.npm_lifecycle_script);

/** A package script or a tool such as cross-env may set NODE_OPTIONS, which would drop the probe. */
function stayPreloaded(probe, variable) {
  onSpawn(({ args, env }) => {
    if (!process.env[variable] || !env[variable]) return;
    addPreload(env, probe);
    if (isPackageScript({ args, env })) args.push(keepingVariables(args.pop(), JSON.parse(env.FLEET_KEPT ?? '{}')));
  });
}

module.exports = { addPreload, isPackageManager, isPackageScript, onSpawn, preloadOf, stayPreloaded };
