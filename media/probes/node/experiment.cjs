// Tells when an experiment's own lines begin, so that what its imports run is left out.
'use strict';
const { readFileSync } = require('node:fs');

const IMPORTS =
  /(?:\s+|#!.*|\/\/.*|\/\*[^]*?\*\/|import[\s{][^'"]*['"][^'"]*['"];?|['"]use strict['"];?|(?:const|let|var)\s[^=;]*=\s*(?:require|await import)\([^)]*\)[.\w]*;?$)*/my;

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

function watchExperiment({ session, ask, onStart }) {
  const entrances = [];
  let hasStarted = false;

  function start() {
    hasStarted = true;
    for (const breakpointId of entrances) ask('Debugger.removeBreakpoint', { breakpointId });
    onStart();
  }

  session.on('Debugger.paused', ({ params }) => {
    try {
      if (!hasStarted && params.hitBreakpoints?.length) start();
    } finally {
      ask('Debugger.resume');
    }
  });

  return {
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
