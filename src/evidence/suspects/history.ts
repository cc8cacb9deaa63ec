import { git, PLAIN_DIFF } from '../../project/git';
import { locate, prefixOf, type Root } from '../../project/roots';
import type { LineRange, Section, Sources } from '../code/source';

/** A stretch of a file as it is now that differs from an earlier state. */
export interface ChangedLines extends LineRange {
  file: string;
  /** The removed and added lines. */
  diff: string;
}

/** Everything that differs from the state before one commit, or before the uncommitted work. */
export interface Revision {
  label: string;
  /** It is merely one of the last few, and nothing says that the problem is new. */
  isRoutine?: boolean;
  hunks: ChangedLines[];
}

interface EarlierState extends Omit<Revision, 'hunks'> {
  root: Root;
  base: string;
}

/** A commit in which the user says that the problem was not there yet, and their name for it. */
export interface Good {
  root: Root;
  commit: string;
  name: string;
}

const MAX_COMMITS = 4;
const MAX_DESCRIBED = 3;
const MAX_DIFF = 500;
const TIMEOUT_MS = 1500;
const LOG = ['log', `-${MAX_COMMITS}`, '--first-parent', '--format=%P%x09%h %as %s'];

/** The states to compare each root with, newest first. None without a repository. A first commit changes nothing. */
export async function recentStates(roots: Root[], signal: AbortSignal, good?: Good): Promise<EarlierState[]> {
  // What has changed since it worked is all the history that matters.
  if (good) return [{ root: good.root, base: good.commit, label: `Work since ${good.name}` }];
  const byRoot = roots.map(async (root) => {
    const log = await git(root.folder, LOG, { signal, timeout: TIMEOUT_MS });
    const commits = [...log.matchAll(/^(\w+).*?\t(.{0,100})/gm)];
    const states = commits.map(([, base = '', title]) => ({ root, base, label: `Commit "${title}"`, isRoutine: true }));
    return log ? [{ root, base: 'HEAD', label: 'Uncommitted work' }, ...states] : [];
  });
  return (await Promise.all(byRoot)).flat();
}

/** What was done to these files lately. Comparing each state with the disk gives today's line numbers for old commits. */
export function recentChanges(states: EarlierState[], files: string[], sources: Sources): Promise<Revision[]> {
  const { roots } = sources.project;
  const located = files.map((file) => locate(roots, file));
  const changes = states.map(async ({ root, base, ...revision }) => {
    const paths = located.flatMap((at) => (at?.root === root ? at.within : []));
    const args = ['diff-index', '-U0', ...PLAIN_DIFF, base, '--', ...paths];
    const diff = paths.length ? await git(root.folder, args, { signal: sources.signal, timeout: TIMEOUT_MS }) : '';
    return { ...revision, hunks: hunksOf(diff, prefixOf(roots, root)) };
  });
  return Promise.all(changes);
}

/**
 * The changes that touch these sections: each named once, with its lines where they are few. A routine commit's lines
 * are worth their tokens only beside a test that has turned red.
 */
export function describeChanges(suspects: { section: Section; change?: Revision }[], hasRedTest: boolean): string {
  const changes = new Set(suspects.flatMap(({ change }) => change ?? []));
  const paragraphs = [...changes].slice(0, MAX_DESCRIBED).map((change) => {
    const sections = suspects.filter((suspect) => suspect.change === change).map(({ section }) => section);
    const hunks = change.hunks.filter((hunk) => sections.some((section) => overlap(section, hunk)));
    const diff = hunks.map(({ file, startLine, diff }) => `${file}:${startLine}\n${diff}`).join('\n');
    const names = sections.map(({ name }) => name).join(', ');
    const showsLines = diff.length <= MAX_DIFF && (hasRedTest || !change.isRoutine);
    return `${change.label} changed ${names}${showsLines ? `\n${diff}` : ''}`;
  });
  return paragraphs.join('\n');
}

export const overlap = (section: Section, hunk: ChangedLines): boolean =>
  section.file === hunk.file && section.startLine <= hunk.endLine && hunk.startLine <= section.endLine;

export function hunksOf(diff: string, prefix: string): ChangedLines[] {
  return diff.split(/^diff --git /m).flatMap((part) => {
    const file = prefix + /^\+\+\+ ([^\t\n]+)/m.exec(part)?.[1];
    return [...part.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))? @@.*((?:\n[-+].*)+)/gm)].map(
      ([, start, count = 1, lines]) => ({
        file,
        startLine: Number(start),
        endLine: Number(start) + Math.max(Number(count) - 1, 0),
        diff: lines!.slice(1),
      }),
    );
  });
}
