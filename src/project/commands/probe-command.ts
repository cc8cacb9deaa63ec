import { asset } from '../../assets';
import { isWindows, quoteArgument } from './shell';

/**
 * The command that runs a script of media/probes with Fleet's own Node, and without the other probes. `launcher` comes
 * between the variables and the program.
 */
export function probeCommand(script: string, args: string[] = [], launcher = ''): string {
  const words = launcher + [process.execPath, asset(`media/probes/${script}`), ...args].map(quoteArgument).join(' ');
  return isWindows()
    ? `set "FLEET_NODE_OPTIONS=%NODE_OPTIONS%" & set "NODE_OPTIONS=" & set "ELECTRON_RUN_AS_NODE=1" & ${words}`
    : `FLEET_NODE_OPTIONS=$NODE_OPTIONS NODE_OPTIONS= ELECTRON_RUN_AS_NODE=1 ${words}`;
}
