// Notes what the project's functions are given and give back, by pausing where they return or throw.
'use strict';

/** A pause takes a millisecond or more, so a busy function is watched only at first. */
const MAX_CALLS = 8;
const MAX_THROWS = 100;
const MAX_MILLISECONDS = 1500;
const MAX_STRING = 300;
const PARAMETERS = /^[^()=]*\(((?:[^()]|\([^()]*\))*)\)|[\w$]+(?=\s*=>)/;

/** Previews come from V8, which calls no getter and no `toString` for them. */
function describe({ type, subtype, value, description = '', className, preview }) {
  if (type === 'string') return JSON.stringify(value.slice(0, MAX_STRING));
  if (type === 'function') return 'function';
  if (subtype === 'error') return description.split('\n')[0];
  if (!preview || /^(regexp|date|proxy)$/.test(subtype)) return description || String(value);
  const inner = (field) => (field.type === 'string' ? JSON.stringify(field.value) : field.value || field.type);
  const parts = preview.entries
    ? preview.entries.map(({ key, value }) => (key ? `${key.description}: ` : '') + value.description)
    : preview.properties.map((field) => (subtype === 'array' ? '' : `${field.name}: `) + inner(field));
  const body = [...parts, ...(preview.overflow ? ['…'] : [])].join(', ');
  return subtype === 'array' ? `[${body}]` : `${className === 'Object' ? '' : className}{${body}}`;
}

/** Every place in a script at which V8 can pause. It gives a thousand at a time. */
function pausePoints(ask, scriptId) {
  const points = [];
  for (let start = { scriptId, lineNumber: 0 }; ;) {
    const { locations = [] } = ask('Debugger.getPossibleBreakpoints', { start }) ?? {};
    points.push(...locations);
    if (locations.length < 1000) return points;
    start = { ...locations.at(-1), columnNumber: locations.at(-1).columnNumber + 1 };
  }
}

/** `scripts` has the project's scripts by id. Only those with code from the `watched` files report their returns. */
function valueWatcher(ask, scripts, watched) {
  const hits = new Map();
  let calls = [];
  let throws = 0;
  let spent = 0;
  const withinBudget = (work) => {
    const start = process.uptime();
    if (spent < MAX_MILLISECONDS) work();
    spent += (process.uptime() - start) * 1000;
  };
  const previewed = (value) =>
    value.type === 'object' && value.objectId && value.subtype !== 'error'
      ? ask('Runtime.callFunctionOn', {
          objectId: value.objectId,
          functionDeclaration: 'function () { return this; }',
          generatePreview: true,
        }).result
      : value;

  function note({ functionLocation, location, scopeChain }, outcome, threw) {
    const script = scripts.get(location.scriptId);
    const [start, exit] = [functionLocation, location].map((at) => at && script?.placeAt(at));
    const local = scopeChain.find(({ type }) => type === 'local');
    if (!start || !exit || !local) return;
    const [whole = '', list = whole] = PARAMETERS.exec(script.textFrom(functionLocation)) ?? [];
    const names = new Set(list.match(/[\w$]+/g));
    const given = ask('Runtime.getProperties', { objectId: local.object.objectId, generatePreview: true })
      .result.filter(({ name, value }) => names.has(name) && value)
      .map(({ name, value }) => `${name}=${describe(value)}`);
    calls.push({ file: start.file, line: start.line, given, outcome: describe(previewed(outcome)), threw });
  }

  return {
    watch: (scriptId) =>
      withinBudget(() => {
        if (
          !scripts
            .get(scriptId)
            ?.files()
            .some((file) => watched.includes(file))
        )
          return;
        for (const location of pausePoints(ask, scriptId))
          if (location.type === 'return') ask('Debugger.setBreakpoint', { location });
      }),
    paused({ callFrames, hitBreakpoints = [], reason, data }) {
      withinBudget(() => {
        if (reason === 'exception' || reason === 'promiseRejection') {
          if (++throws > MAX_THROWS) ask('Debugger.setPauseOnExceptions', { state: 'none' });
          const own = callFrames.find(({ location }) => scripts.get(location.scriptId));
          if (own) note(own, data, true);
        } else if (callFrames[0].returnValue) note(callFrames[0], callFrames[0].returnValue, false);
      });
      for (const breakpointId of hitBreakpoints) {
        hits.set(breakpointId, (hits.get(breakpointId) ?? 0) + 1);
        if (hits.get(breakpointId) >= MAX_CALLS) ask('Debugger.removeBreakpoint', { breakpointId });
      }
      if (spent >= MAX_MILLISECONDS) ask('Debugger.setSkipAllPauses', { skip: true });
    },
    take: () => [calls, (calls = [])][0],
  };
}

module.exports = { pausePoints, valueWatcher };
