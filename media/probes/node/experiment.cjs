// Tells when an experiment's own lines begin, so that what its imports run is left out, and watches values from then on.
'use strict';
const { readFileSync } = require('node:fs');
const { pausePoints, valueWatcher } = require('./values.cjs');

const IMPORTS =
  /(?:\s+|#!.*|\/\/.*|\/\*[^]*?\*\/|import[\s{][^'"]*['"][^'"]*['"];?|['"]use strict['"];?|(?:const|let|var)\s[^=;]*=\s*(?:require|await import)\([^)]*\)[.\w]*;?$)*/my;

function watchExperiment({ session, ask, scripts, watched, onStart }) {
  const values = valueWatcher(ask, scripts, watched);
  const entrances = [];
  let hasStarted = false;

  function start() {
    hasStarted = true;
    for (const breakpointId of entrances) ask('Debugger.removeBreakpoint', { breakpointId });
    onStart();
    for (const scriptId of scripts.keys()) values.watch(scriptId);
    ask('Debugger.setPauseOnExceptions', { state: 'all' });
  }

  session.on('Debugger.paused', ({ params }) => {
    try {
      if (hasStarted) values.paused(params);
      else if (params.hitBreakpoints?.length) start();
    } finally {
      ask('Debugger.resume');
    }
  });

  return {
    takeCalls: values.take,
    loaded: (scriptId) => hasStarted && values.watch(scriptId),
    loadedScratch(scriptId, script, file) {
      if (hasStarted) return;
      IMPORTS.lastIndex = 0;
      const firstLine = IMPORTS.exec(readFileSync(file, 'utf8'))[0].split('\n').length;
      for (const location of pausePoints(ask, scriptId)) {
        const place = script.placeAt(location);
        // The end of a runner's wrapper maps to the last line, and is reached before the imports.
        if (place?.line >= firstLine && !place.isAdded)
          entrances.push(ask('Debugger.setBreakpoint', { location })?.breakpointId);
      }
      ask('Debugger.setSkipAllPauses', { skip: false });
    },
  };
}

module.exports = { watchExperiment };
