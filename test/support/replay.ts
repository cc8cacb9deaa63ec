import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export const logFile = (folder) => join(folder, 'events.jsonl');

/** A copy of a run as a crash would have left it, with this much of its log. */
export function killedAt(run, bytes) {
  const id = `${run.view.id}-${bytes.length}`;
  const folder = join(dirname(run.log.folder), id);
  cpSync(run.log.folder, folder, { recursive: true });
  rmSync(join(folder, 'summary.json'), { force: true });
  writeFileSync(logFile(folder), bytes);
  return id;
}

export const linesOf = (run) => readFileSync(logFile(run.log.folder), 'utf8').split(/(?<=\n)/);

/** How many events to keep, for each place at which a run can be cut. Of places that are alike, the first and the last. */
export function cutsOf({ log: { events } }) {
  const kinds = events.map(({ type, agent }, at) => `${events[at - 1]?.type} ${type} ${agent}`);
  return kinds.flatMap((kind, at) => (at && [kinds.indexOf(kind), kinds.lastIndexOf(kind)].includes(at) ? at : []));
}

/** Where the replay is under test, each distinct command need really run only once, and the copy be made only for that. */
export function runEachCommandOnce(copy) {
  const results = new Map();
  const [run, sync, release] = ['run', 'sync', 'release'].map((name) => copy[name].bind(copy));
  let synced;
  copy.sync = copy.restore = async (options) => {
    if (!synced) await sync(options);
    synced = options;
  };
  copy.release = async () => {};
  onTestFinished(release);
  copy.run = async (command, options) => {
    const key = JSON.stringify([command, !!options.env, [...(options.files ?? [])]]);
    if (!results.has(key)) results.set(key, await sync(synced).then(() => run(command, options)));
    return results.get(key);
  };
}
