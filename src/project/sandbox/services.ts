// The user's own services, as the system lists them. Nothing here connects to one.
import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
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
export const socketFiles = async (): Promise<string[]> => [...new Set((await table('unix')).match(/(?<=\d )\/.*/g))];

/** These come with the network. Others, such as Docker's or an SSH agent's, would give far more away. */
export const isDatabaseSocket = (path: string): boolean => /PGSQL|mysql|maria|redis|valkey|mongo|memcache/.test(path);
