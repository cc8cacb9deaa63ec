// A request to the project's own server, which Fleet starts beside it in the copy.
import { probeCommand } from './probe-command';
import { isWindows, posixShell } from './shell';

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

/** One command for both, so that they share the sandbox's loopback. */
export const withServer = (server: string, request: string): string =>
  probeCommand('serve.cjs', [isWindows() ? 'cmd.exe' : posixShell(), server, request, portOf(request) ?? '']);
