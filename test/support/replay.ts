import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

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

/** Where the replay is under test, each distinct command need really run only once. */
export function runEachCommandOnce(copy) {
  const [results, really] = [new Map(), copy.run.bind(copy)];
  copy.run = async (command, options) => {
    const key = JSON.stringify([command, !!options.env, [...(options.files ?? [])]]);
    return results.get(key) ?? results.set(key, await really(command, options)).get(key);
  };
}
