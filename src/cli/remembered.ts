// What the user has allowed at the terminal for a folder. It is kept in Fleet's data folder, where no command can write.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fleetHome } from '../project/home';
import { Refusal } from '../refusal';
import { permissionsSchema, type Permissions } from '../round/host';
import { digest } from '../runs/log';

const fileFor = (folder: string): string => join(fleetHome(), 'allowed', `${digest(folder)}.json`);

export function recall(folder: string): Permissions {
  if (!existsSync(fileFor(folder))) return { commands: [], alone: false };
  try {
    return permissionsSchema.parse(JSON.parse(readFileSync(fileFor(folder), 'utf8')));
  } catch {
    throw new Refusal('What you allowed in this folder cannot be read. Run fleet forget, and Fleet will ask again.');
  }
}

export function remember(folder: string, permissions: Permissions): void {
  mkdirSync(dirname(fileFor(folder)), { recursive: true, mode: 0o700 });
  writeFileSync(fileFor(folder), JSON.stringify(permissions), { mode: 0o600 });
}

export const forget = (folder: string): void => rmSync(fileFor(folder), { force: true });
