// A request to the project's own server, which Fleet starts beside it in the copy.
import { asset } from '../../assets';
import { isWindows, posixShell, quoteArgument } from './shell';

const LOCAL_ADDRESS = /(?:\blocalhost|\b127\.0\.0\.1|\b0\.0\.0\.0|\[::1\])(?::(\d{2,5}))?/;

export const isLocalRequest = (command: string): boolean => LOCAL_ADDRESS.test(command);

/** In backquotes, or on a line of its own and those that continue it. */
const CURL = /`(curl [^`]+)`|^[ \t]*(?:[$>%] )?(curl (?:.*\\\r?\n)*.*)/gm;

/** The first request to a local address that a text holds. */
export const requestIn = (text: string): string | undefined =>
  [...text.matchAll(CURL)]
    .map(([, quoted, line]) => (quoted ?? line!).replace(/\s*\\\r?\n\s*/g, ' ').trim())
    .find(isLocalRequest);

export const portOf = (request: string): string | undefined => LOCAL_ADDRESS.exec(request)?.[1];

/** The command that runs a script of media/probes with Fleet's own Node, and without the other probes. */
export function probeCommand(script: string, ...args: string[]): string {
  const words = [process.execPath, asset(`media/probes/${script}`), ...args].map(quoteArgument).join(' ');
  return isWindows()
    ? `set "FLEET_NODE_OPTIONS=%NODE_OPTIONS%" & set "NODE_OPTIONS=" & set "ELECTRON_RUN_AS_NODE=1" & ${words}`
    : `FLEET_NODE_OPTIONS=$NODE_OPTIONS NODE_OPTIONS= ELECTRON_RUN_AS_NODE=1 ${words}`;
}

/** One command for both, so that they share the sandbox's loopback. */
export const withServer = (server: string, request: string): string =>
  probeCommand('serve.cjs', isWindows() ? 'cmd.exe' : posixShell(), server, request, portOf(request) ?? '');
