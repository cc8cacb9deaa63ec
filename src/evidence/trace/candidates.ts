import { append } from '../../lists';
import { locate, type Root } from '../../project/roots';
import { parsePath, type ForeignPath } from './paths';

/** Of the files that share an ending, such as `index.js`, only the shallowest are weighed. */
const MAX_LOOK_ALIKES = 24;

interface ProjectFile {
  path: string;
  root: Root;
  /** Its path within the root. */
  segments: string[];
  /** The root's folder, in the form of a candidate's `from`. */
  folder: string;
}

/** One way to read a path as a file: they share their last segments, and `from` over there is `to` here. */
export interface Candidate {
  spelling: string;
  path: ForeignPath;
  file: ProjectFile;
  shared: number;
  from: string;
  to: string;
  /** Whether the path is the file's own, on this machine. */
  isHere: boolean;
}

// A trace from Windows or macOS may spell a name in any case.
const keyOf = (segments: string[]): string => segments.join('/').toLowerCase();

export const lastName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** The project's files by each ending of their paths. */
export class Endings {
  private readonly files = new Map<string, ProjectFile[]>();

  /** Indexes only the files that bear the name of one of these paths. */
  constructor(files: string[], roots: Root[], paths: ForeignPath[]) {
    const names = new Set(paths.map((path) => keyOf(path.segments.slice(-1))));
    const folders = new Map(roots.map((root) => [root, keyOf(parsePath(root.folder).segments)]));
    const named = files
      .filter((path) => names.has(lastName(path).normalize().toLowerCase()))
      .map((path) => {
        const { root, within } = locate(roots, path)!;
        return { path, root, segments: within.normalize().split('/'), folder: folders.get(root)! };
      })
      .sort((a, b) => a.segments.length - b.segments.length);
    for (const file of named)
      file.segments.forEach((_, at) => append(this.files, keyOf(file.segments.slice(at)), file));
  }

  candidates(spelling: string, path: ForeignPath): Candidate[] {
    const sharedByFile = new Map<ProjectFile, number>();
    for (let shared = 1; shared <= path.segments.length; shared++) {
      const files = this.files.get(keyOf(path.segments.slice(-shared)));
      if (!files) break;
      for (const file of files.slice(0, MAX_LOOK_ALIKES)) sharedByFile.set(file, shared);
    }
    return [...sharedByFile].map(([file, shared]) => {
      const [from, to] = [keyOf(path.segments.slice(0, -shared)), keyOf(file.segments.slice(0, -shared))];
      return { spelling, path, file, shared, from, to, isHere: to === '' && from === file.folder };
    });
  }
}
