// The user's own services, as the system lists them. Nothing here connects to one.
import { execFile } from 'node:child_process';
import { readdir, readFile, readlink, stat } from 'node:fs/promises';
import { isAbsolute, resolve } from 'node:path';
import { promisify } from 'node:util';

const table = (name: string): Promise<string> => readFile(`/proc/net/${name}`, 'utf8').catch(() => '');

export async function listeningPorts(): Promise<number[]> {
  if (process.platform === 'darwin') {
    const { stdout } = await promisify(execFile)('/usr/sbin/netstat', ['-an', '-p', 'tcp']);
    return [...new Set([...stdout.matchAll(/\.(\d+) +\S+ +LISTEN/g)].map(([, port]) => Number(port)))];
  }
  const text = (await table('tcp')) + (await table('tcp6'));
  return [...new Set([...text.matchAll(/:(\w{4}) \w+:0000 0A /g)].map(([, port]) => parseInt(port!, 16)))];
}

/** A socket takes connections even on a read-only disk. Seatbelt closes them all by itself. */
export async function socketFiles(): Promise<string[]> {
  const names = [...new Set((await table('unix')).match(/(?<=^\w+: (?:\w+ +){6})[^@ ].*/gm))];
  const relative = names.filter((name) => !isAbsolute(name));
  // The system lists a name as it was given, so a relative one is looked for where each process works.
  const processes = relative.length ? (await readdir('/proc')).filter((name) => /^\d+$/.test(name)) : [];
  const folders = new Set(await Promise.all(processes.map((id) => readlink(`/proc/${id}/cwd`).catch(() => '/'))));
  const guesses = [...folders].flatMap((folder) => relative.map((name) => resolve(folder, name)));
  const found = await Promise.all(
    guesses.map((path) =>
      stat(path).then(
        (stats) => (stats.isSocket() ? [path] : []),
        () => [],
      ),
    ),
  );
  return [...names.filter(isAbsolute), ...found.flat()];
}

/** These come with the network. Others, such as Docker's or an SSH agent's, would give far more away. */
export const isDatabaseSocket = (path: string): boolean => /PGSQL|mysql|maria|redis|valkey|mongo|memcache/.test(path);
