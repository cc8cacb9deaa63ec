// Preloaded through NODE_OPTIONS. It samples a running program as `$FLEET_WATCH` asks, in the form that
// src/evidence/running/watch.ts reads.
'use strict';
const { existsSync, renameSync, writeFileSync } = require('node:fs');
const { Session } = require('node:inspector');
const { join } = require('node:path');
const { isMainThread, threadId, Worker } = require('node:worker_threads');
const { pathOf, projectScript } = require('./script.cjs');
const { isPackageManager, stayPreloaded } = require('./spawning.cjs');
const { valuesIn } = require('./values.cjs');
const { trackWaits } = require('./waits.cjs');

const TICK_MS = 120;
const MAX_FRAMES = 40;
const FRAMES_WITH_VALUES = 5;
const MAX_THROWS = 200;
const { stringify } = JSON;

const plan = JSON.parse(process.env.FLEET_WATCH);
const thread = `${process.pid}-${threadId}`;
const session = new Session();
const scripts = new Map();

/** A session on its own thread answers before `post` returns. */
function ask(method, parameters) {
  let answer;
  session.post(method, parameters, (_error, result) => (answer = result));
  return answer;
}

/** Runners kill their workers, so all that is known is on disk at all times. */
function save(samples) {
  const file = join(plan.records, `watch-${thread}`);
  writeFileSync(file, samples.map((sample) => stringify(sample)).join('\n'));
  renameSync(file, `${file}.jsonl`);
}

const placeOf = (location) =>
  location.lineNumber >= 0 ? scripts.get(location.scriptId ?? location.url)?.placeAt(location) : undefined;

function framesOf(callFrames) {
  const own = callFrames.slice(0, MAX_FRAMES).filter(({ location }) => placeOf(location));
  return own.map((frame, depth) => ({
    ...placeOf(frame.location),
    values: depth < FRAMES_WITH_VALUES ? valuesIn(frame, ask) : undefined,
  }));
}

/** The weight of each node of a profile's tree, with the project's frames that lead to it. */
function stacksIn(root, childrenOf, weightOf) {
  const samples = [];
  for (const open = [[root, []]]; open.length;) {
    const [node, callers] = open.pop();
    const place = placeOf(node.callFrame);
    const frames = place ? [place, ...callers].slice(0, MAX_FRAMES) : callers;
    if (frames.length && weightOf(node)) samples.push({ weight: weightOf(node), frames });
    for (const child of childrenOf(node)) open.push([child, frames]);
  }
  return samples;
}

/** Each sets up its watch, and gives what is to be done at every tick. */
const WATCHERS = {
  crash() {
    const thrown = new Map();
    session.on('Debugger.paused', ({ params: { data, callFrames } }) => {
      const note = String(data?.description ?? data?.value).split('\n')[0];
      const key = `${note} ${stringify(callFrames.slice(0, FRAMES_WITH_VALUES).map(({ location }) => location))}`;
      const frames = thrown.has(key) ? [] : framesOf(callFrames);
      if (frames.length) save([...thrown.set(key, { note, frames }).values()]);
      if (thrown.size >= MAX_THROWS) ask('Debugger.setSkipAllPauses', { skip: true });
    });
    ask('Debugger.setPauseOnExceptions', { state: 'all' });
  },

  hang() {
    const waits = trackWaits(placeOf);
    const busy = [];
    let frames;
    session.on('Debugger.paused', ({ params }) => (frames = framesOf(params.callFrames)));
    return () => {
      if (!existsSync(join(plan.records, 'look'))) return;
      // eslint-disable-next-line no-debugger -- the way to the frames that this tick has interrupted
      debugger;
      if (frames?.length) busy.push({ thread, frames });
      save(busy.length ? busy : waits());
    };
  },

  time() {
    const weights = new Map();
    ask('Profiler.enable');
    ask('Profiler.start');
    // With no other profile open, V8 would list all code again for each new one.
    require('node:inspector').console.profile();
    return () => {
      const { nodes, samples, timeDeltas } = ask('Profiler.stop').profile;
      ask('Profiler.start');
      const byId = new Map(nodes.map((node) => [node.id, { ...node, seconds: 0 }]));
      samples.forEach((id, at) => (byId.get(id).seconds += timeDeltas[at] / 1e6));
      const childrenOf = ({ children = [] }) => children.map((id) => byId.get(id));
      for (const { weight, frames } of stacksIn(byId.get(nodes[0].id), childrenOf, ({ seconds }) => seconds)) {
        const key = stringify(frames);
        weights.set(key, { frames, weight: weight + (weights.get(key)?.weight ?? 0) });
      }
      save([...weights.values()]);
    };
  },

  memory() {
    let most = 0;
    // An inlined function's allocations would count as its caller's.
    require('node:v8').setFlagsFromString('--no-turbo-inlining');
    ask('HeapProfiler.startSampling');
    return () => {
      // A look collects garbage, so it is worth taking only once the heap has grown.
      if (process.memoryUsage().heapUsed < most * 1.2) return;
      const { head } = ask('HeapProfiler.getSamplingProfile').profile;
      const { heapUsed } = process.memoryUsage();
      if (heapUsed < most) return;
      most = heapUsed;
      save(
        stacksIn(
          head,
          ({ children }) => children,
          ({ selfSize }) => selfSize,
        ),
      );
    };
  },

  unsettled() {
    const waits = trackWaits(placeOf);
    process.on('beforeExit', () => save(waits('PROMISE')));
  },

  peak: () => () => scripts.size && save([{ weight: process.resourceUsage().maxRSS * 1024, frames: [] }]),
};

/** A busy thread runs no timer, but another thread's inspector can interrupt it. */
function tickFromOutside(milliseconds) {
  const { Session } = require('node:inspector');
  const session = new Session();
  session.connectToMainThread();
  // While this session is there, a pause waits for it.
  session.on('Debugger.paused', () => session.post('Debugger.resume', () => {}));
  session.post('Debugger.enable');
  const tick = () => session.post('Runtime.evaluate', { expression: 'process[Symbol.for("fleet.tick")]()' }, wait);
  const wait = () => setTimeout(tick, milliseconds);
  wait();
  setInterval(() => {}, 60_000);
}

function watch() {
  try {
    session.connect();
  } catch {
    // The process that `node --test` starts its files from has no inspector.
    return;
  }
  session.on('Debugger.scriptParsed', ({ params: { scriptId, url, sourceMapURL } }) => {
    const readSource = () => ask('Debugger.getScriptSource', { scriptId }).scriptSource;
    const script = projectScript(url, sourceMapURL, readSource, plan.roots);
    if (script) scripts.set(scriptId, script).set(pathOf(url), script);
  });
  ask('Debugger.enable');
  const tick = WATCHERS[plan.wants]();
  if (!tick) return;
  process.on('exit', tick);
  if (!isMainThread) return void setInterval(tick, TICK_MS).unref();
  process[Symbol.for('fleet.tick')] = tick;
  new Worker(`(${tickFromOutside})(${TICK_MS})`, { eval: true, env: {}, execArgv: [] }).unref();
}

stayPreloaded(__filename, 'FLEET_WATCH');
// Vitest 5 gives its modules source maps only when a debugger seems to be listening.
if (/vitest(\.mjs)?$/.test(process.argv[1])) require('node:inspector').url = () => '';
if (!isPackageManager) watch();
