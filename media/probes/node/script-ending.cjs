// A plain script can exit with 0 before it has checked anything. This records where it was cut short.
'use strict';
const { describeError, write } = require('./events.cjs');

/** A tool may run the script itself, as ts-node does, or start another process for it, as tsx does. */
function watch(isTool) {
  // What the script starts in turn is its own business.
  if (process.env.FLEET_SCRIPT === process.env.FLEET_STEP) return;
  if (!isTool) process.env.FLEET_SCRIPT = process.env.FLEET_STEP;

  // An exit with an error cannot be taken for a pass.
  onEarlyExit((stack, code) => Number(code) || write({ type: 'endedBy', stack }));
  process.on('uncaughtExceptionMonitor', (error) => {
    const record = () => write({ type: 'endedBy', stack: describeError(error) });
    if (process.listenerCount('uncaughtException') || process.hasUncaughtExceptionCaptureCallback()) record();
    else process.on('exit', () => process.exitCode || record());
  });
}

/** `process.exit` ends in `reallyExit`, and a program that runs to its end calls neither. */
function onEarlyExit(listener) {
  const { reallyExit } = process;
  process.reallyExit = (code) => {
    Error.stackTraceLimit = 50;
    listener(String(new Error().stack), code);
    reallyExit.call(process, code);
  };
}

module.exports = { onEarlyExit, watch };
