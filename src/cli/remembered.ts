// What the user has allowed at the terminal for a folder. It is kept in Fleet's data folder, where no command can write.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { fleetHome } from '../project/home';
import { Refusal } from '../refusal';
import type { Permissions } from '../round/host';
import { commandRuleSchema } from '../runners/permission';
import { digest } from '../runs/log';
import { needSchema } from '../schemas/access';

const permissionsSchema = z.object({
  commands: z.array(commandRuleSchema),
  alone: z.boolean(),
  granted: z.array(needSchema).optional(),
  refused: z.array(needSchema).optional(),
  unsandboxed: z.boolean().optional(),
});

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
