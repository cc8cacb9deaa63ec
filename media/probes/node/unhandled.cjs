// Errors that no test owns. They are counted, so that an old one does not hide a new one.
'use strict';
const { describeError, end, isWorker, report } = require('./events.cjs');

/** src/proof/verdict/loading.ts knows this name. */
const NAME = 'Unhandled error';
const seen = new Map();

/** An error that comes again, with whatever figures, is still one. */
function failOutsideTests(file, message, name = NAME) {
  const key = `${file} ${name}`;
  const all = seen.get(key) ?? new Map();
  seen.set(key, all.set(message.split('\n', 1)[0].replace(/\S*\d\S*/g, ''), message));
  const text = [...all.values()].join('\n');
  report({ kind: 'file', file, id: `file ${name}`, name, status: 'failed', message: text, errors: all.size });
}

const reportUnhandled = (error, file) => failOutsideTests(file, describeError(error));

/** The process may still crash after its last test, and a failed test would be taken for the cause of its exit status. */
const watchForCrash = (file) => process.once('uncaughtExceptionMonitor', (error) => reportUnhandled(error, file));

function endAndKeepWatch() {
  // A worker goes on to its next file.
  if (isWorker) return;
  end();
  watchForCrash();
}

module.exports = { endAndKeepWatch, failOutsideTests, reportUnhandled, watchForCrash };
