import { builtinModules } from 'node:module';
import { byScores } from '../../lists';
import type { Root } from '../../project/roots';
import { Endings, lastName, type Candidate } from './candidates';
import { JVM_FILE } from './formats';
import { parsePath, type ForeignPath } from './paths';

const CONTAINER_FOLDER = /^(?:[^/]+|(?:usr\/src|go\/src|opt|srv|workspaces?|home\/\w+)\/[^/]+|var\/(?:task|www.*))$/;
const SERVED_FOLDER = /(?:^|\/)(?:public|static|assets|www|wwwroot|web|client|frontend)(?:\/|$)/;
const BUILD_FOLDER = /(?:^|\/)dist$|\/(?:build|out|\.next)$/;
const INSTALLED_PACKAGES = /(?:site|dist)-packages$/;

export interface Match {
  spelling: string;
  file: string;
}

/** `votes` counts the files that the same mapping of folders explains. */
type Weighed = Candidate & { votes: number };

/**
 * Tells which project file each path means. A path alone is often ambiguous, but a trace's paths were all printed
 * on one machine, so the mapping of folders that explains most of them wins. A true tie gives no file.
 * Each entry of `wanted` holds the spellings of one path. `context` is the text around them.
 */
export function matchPaths(wanted: string[][], files: string[], roots: Root[], context: string): (Match | undefined)[] {
  const parsed = wanted.map((spellings) => spellings.map((spelling) => ({ spelling, path: parsePath(spelling) })));
  const paths = parsed.flat().map(({ path }) => path);
  const endings = new Endings(files, roots, paths);
  const hasAbsolute = parsed.some(([first]) => first?.path.kind === 'absolute');
  const options = parsed.map((spellings) =>
    spellings
      .filter(({ path }) => !(hasAbsolute && isOldNodeModule(path)))
      .flatMap(({ spelling, path }) => endings.candidates(spelling, path))
      .filter(isOwnCode),
  );

  const words = new Set(context.toLowerCase().match(/[\p{L}\d]+/gu));
  const chosen = countVotes(options).map((candidates) => best(candidates.filter(isPlausible), words));
  const mains = new Map<string, Weighed>();
  for (const candidate of chosen) {
    if (!candidate || isInstalled(candidate)) continue;
    const main = mains.get(candidate.path.kind);
    if (!main || byScores(claimToRoot(candidate), claimToRoot(main)) < 0) mains.set(candidate.path.kind, candidate);
  }
  return chosen.map((candidate) =>
    candidate && !strays(candidate, mains.get(candidate.path.kind) ?? candidate)
      ? { spelling: candidate.spelling, file: candidate.file.path }
      : undefined,
  );
}

/** Node before 15 printed its own modules as `events.js`. */
const isOldNodeModule = ({ kind, segments: [first = ''] }: ForeignPath): boolean =>
  kind === 'relative' && first.endsWith('.js') && builtinModules.includes(first.slice(0, -3));

/** Whether it is the project itself, installed as a Python package. */
const isInstalled = ({ from, to, shared }: Candidate): boolean =>
  INSTALLED_PACKAGES.test(from) && shared > 1 && (to === '' || to === 'src');

const namesRoot = ({ from, to, file }: Candidate): boolean =>
  to === '' && [file.root.name.toLowerCase(), lastName(file.folder)].includes(lastName(from));

/** A library's file counts only where the project holds that very library. */
function isOwnCode(candidate: Candidate): boolean {
  const { path, file, shared, to } = candidate;
  if (path.belowLibrary === undefined || candidate.isHere || isInstalled(candidate)) return true;
  const isInSourceFolder = JVM_FILE.test(file.path) && path.segments[0] !== 'java';
  return shared > path.belowLibrary && (to === '' || path.kind === 'absolute' || isInSourceFolder);
}

function countVotes(options: Candidate[][]): Weighed[][] {
  const explained = new Map<string, Set<string>>();
  const tallies = options.map((candidates) =>
    candidates.map(({ path, file, from, to }) => {
      const mapping = `${path.kind}|${path.host}|${from}|${file.root.name}|${to}`;
      if (!explained.has(mapping)) explained.set(mapping, new Set());
      return explained.get(mapping)!.add(file.path);
    }),
  );
  return options.map((candidates, at) =>
    candidates.map((candidate, index) => Object.assign(candidate, { votes: tallies[at]![index]!.size })),
  );
}

/** Where the folders differ, a shared name is not enough. */
function isPlausible(candidate: Weighed): boolean {
  const { path, file, shared, from, to, votes } = candidate;
  if (from === '' || candidate.isHere || namesRoot(candidate) || isInstalled(candidate)) return true;
  // Built code has its source's name but not its lines.
  if (BUILD_FOLDER.test(from) && /\.[cm]?js$/.test(file.path)) return false;
  switch (path.kind) {
    case 'absolute':
      return to === '' || shared > 1 || votes > 1 || CONTAINER_FOLDER.test(from);
    case 'package':
      return !from.includes('/');
    case 'url':
      return shared > 1 || ((votes > 1 || SERVED_FOLDER.test(from)) && (to === '' || SERVED_FOLDER.test(to)));
    case 'relative':
      // Kotlin and Scala may leave the outer packages out of the folders.
      if (JVM_FILE.test(file.path) && to !== '')
        return !file.path.endsWith('.java') && /(?:^|\/)(?:kotlin|scala|java|src)$/.test(to);
      // Go starts a path with its module's address.
      return to === '' ? shared > 1 || votes > 1 || /^[\w-]+\.\w+\//.test(from) : shared > 2;
  }
}

function best(candidates: Weighed[], words: Set<string>): Weighed | undefined {
  if (candidates.length < 2) return candidates[0];
  const [first, second] = candidates
    .map((candidate) => ({ candidate, scores: scoresOf(candidate, words) }))
    .sort((a, b) => byScores(a.scores, b.scores));
  const isTie = first!.candidate.file !== second!.candidate.file && byScores(first!.scores, second!.scores) === 0;
  return isTie ? undefined : first!.candidate;
}

function scoresOf(candidate: Weighed, words: Set<string>): number[] {
  const { path, file, shared, to, votes } = candidate;
  const isAbsolute = path.kind === 'absolute';
  const unmentioned = (name: string): number => name.split(/[^\p{L}\d]+/u).filter((word) => !words.has(word)).length;
  return [
    +candidate.isHere,
    isAbsolute ? votes : 0,
    shared,
    +namesRoot(candidate),
    +(isAbsolute && to === ''),
    votes,
    +(path.kind === 'url' && SERVED_FOLDER.test(to)),
    +(to === ''),
    +file.path.endsWith(path.segments.slice(-shared).join('/')),
    -unmentioned(to),
    -unmentioned(file.root.name.toLowerCase()),
  ];
}

/** How strongly a candidate shows where the project was. Other Dart packages keep their code in `lib/src`. */
function claimToRoot(candidate: Weighed): number[] {
  const { path, isHere, votes, shared } = candidate;
  return [+isHere, +(path.kind === 'package' && path.segments[2] !== 'src'), votes, shared];
}

/** Once it is known where the project was, a lone look-alike from somewhere else is not the project's. */
function strays(candidate: Weighed, main: Weighed): boolean {
  const { path, from, shared, votes } = candidate;
  if (candidate.isHere || namesRoot(candidate) || isInstalled(candidate)) return false;
  switch (path.kind) {
    case 'relative':
      return false;
    case 'package':
      return from !== '' && from !== main.from;
    case 'url':
      return path.host !== main.path.host && votes < main.votes;
    case 'absolute':
      if (from === '' || lastName(from) === lastName(main.from)) return false;
      if (from.startsWith(`${main.from}/`) && main.to === '' && !from.includes('webpack:')) return true;
      return votes === 1 && shared < 4 && (main.votes > 1 || main.isHere || shared < main.shared);
  }
}
