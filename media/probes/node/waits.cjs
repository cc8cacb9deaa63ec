// An idle program has no stack. What it waits for has one: that of the code which began the wait.
'use strict';
const { createHook } = require('node:async_hooks');
const { pathOf } = require('./script.cjs');

const MAX_FRAMES = 25;
const NEWEST = 300;
const NOTES = { PROMISE: 'a promise that has not settled', Timeout: 'a timer that is still set' };

function callSites() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_error, sites) => sites, stackTraceLimit: MAX_FRAMES });
  const { stack } = new Error();
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return stack;
}

/** Gives the function that lists the open waits, or those of one type, newest first. */
function trackWaits(placeOf) {
  const open = new Map();
  const close = (id) => open.delete(id);
  const init = (id, type, _trigger, resource) => {
    const frames = callSites().flatMap((site) => {
      const url = pathOf(site.getFileName() ?? '');
      return placeOf({ url, lineNumber: site.getLineNumber() - 1, columnNumber: site.getColumnNumber() - 1 }) ?? [];
    });
    if (frames.length) open.set(id, { type, frames, resource: new WeakRef(resource) });
  };
  createHook({ init, promiseResolve: close, destroy: (id) => open.get(id)?.type !== 'PROMISE' && close(id) }).enable();

  const holdsProgram = ({ type, resource }) => type === 'PROMISE' || resource.deref()?.hasRef?.();
  return (type) =>
    [...open]
      .filter(([, wait]) => holdsProgram(wait) && wait.type === (type ?? wait.type))
      .slice(-NEWEST)
      .reverse()
      .map(([id, { type, frames }]) => ({
        thread: `${process.pid}-${id}`,
        note: NOTES[type] ?? `an open ${type}`,
        frames,
      }));
}

module.exports = { trackWaits };
