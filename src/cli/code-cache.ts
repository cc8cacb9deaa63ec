// What `module.enableCompileCache` does in newer versions of Node.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import { Script } from 'node:vm';

/** By the first request, V8 has compiled just what a start needs. And while the model thinks, nobody waits for Fleet. */
const REQUEST_SENT = 'undici:request:bodySent';

type Program = (require: NodeJS.Require, filename: string, dirname: string) => void;

/**
 * `file` holds a function, is named by its content, and is ASCII, which is read ten times as fast as UTF-8. A cache that
 * cannot be read or written only costs time.
 */
export function compileWithCache(file: string, folder: string): Program {
  const cache = join(folder, `${basename(file)}.${cachedDataVersionTag()}`);
  const cachedData = orNothing(() => readFileSync(cache));
  const script = new Script(readFileSync(file, 'latin1'), { filename: file, cachedData });
  const save = (): void => {
    unsubscribe(REQUEST_SENT, save);
    setImmediate(() => orNothing(() => store(cache, script.createCachedData(), basename(file))));
  };
  if (!cachedData || script.cachedDataRejected) subscribe(REQUEST_SENT, save);
  return script.runInThisContext() as Program;
}

/** V8 does not check a cache's bytes, so it appears whole or not at all. Those of other builds go. */
function store(cache: string, data: Buffer, build: string): void {
  const folder = dirname(cache);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(folder)) if (!name.startsWith(build)) rmSync(join(folder, name), { force: true });
  const unfinished = `${cache}.${process.pid}`;
  writeFileSync(unfinished, data, { mode: 0o600, flush: true });
  renameSync(unfinished, cache);
}

function orNothing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
