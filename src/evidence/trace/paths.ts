import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { LIBRARY_PATH, PATH_REWRITES } from './formats';

/** A path from some machine, in one spelling. */
export interface ForeignPath {
  segments: string[];
  /** An absolute path starts above the project, and a package's at its name. The others start within the project. */
  kind: 'absolute' | 'package' | 'relative' | 'url';
  /** A URL's server, or empty. */
  host: string;
  /** Where it is a library's, how many of its last segments lie below the folder that says so. */
  belowLibrary?: number;
}

export function parsePath(text: string): ForeignPath {
  const decoded = text.includes('%') ? unescape(text) : text;
  const path = PATH_REWRITES.reduce((rest, [from, to]) => rest.replace(from, to), decoded.normalize());
  const [scheme = '', host = ''] = /^(?:https?:\/\/([^/]*)|package:)/.exec(path) ?? [];
  const library = LIBRARY_PATH.exec(path);
  return {
    segments: posix
      .normalize(`/${path.slice(scheme.length)}`)
      .split('/')
      .filter(Boolean),
    kind: host ? 'url' : scheme ? 'package' : path.startsWith('/') ? 'absolute' : 'relative',
    host,
    belowLibrary: library ? path.slice(library.index + 1).split('/').length - 1 : undefined,
  };
}
