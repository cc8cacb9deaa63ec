import type { Usage } from '../project/copy/usage';
import { toProjectPath, type Root } from '../project/roots';
import type { Result } from '../schemas/results';
import type { RunEvent } from './adapters/reporter';
import { COVERAGE } from './coverage-threshold';

/** Of the files that a command read, those that its runners did not merely look into. */
export function loadedOf({ read }: Usage, events: RunEvent[], results: Result[], roots: Root[]): string[] {
  // Another start of the runner, with other tags, may have built the file.
  const leftOut = events.filter((event) => event.type === 'leftOut');
  const isLeftOut = (path: string): boolean =>
    leftOut.length > 0 && leftOut.every(({ files }) => files.some((file) => toProjectPath(roots, file) === path));
  const end = endOfTests(events, results);
  return [...read].flatMap(([path, at]) => (at > end || isLeftOut(path) ? [] : path));
}

/** A coverage report then reads files that no test loaded. A step may be a test too, and its time is not known. */
function endOfTests(events: RunEvent[], results: Result[]): number {
  if (results.some(({ kind, name }) => kind === 'step' && name !== COVERAGE)) return Infinity;
  const times = events.flatMap((event) => (event.type === 'result' ? (event.at ?? Infinity) : []));
  return Math.ceil(times.reduce((last, at) => Math.max(last, at), 0));
}
