import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Fleet's own data folder. */
export function fleetHome(): string {
  const { FLEET_HOME, LOCALAPPDATA, XDG_DATA_HOME } = process.env;
  if (FLEET_HOME) return resolve(FLEET_HOME);
  if (process.platform === 'win32') return join(LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'Fleet');
  // Not Application Support: projects are built in here, and many build tools fail on a path with a space.
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Fleet');
  return join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'fleet');
}
