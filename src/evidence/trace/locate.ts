import type { Project } from '../../project/project';
import { isSecretFile } from '../../project/secrets';
import type { FileLine } from '../code/source';
import { matchPaths, type Match } from './match';
import type { Mention } from './mentions';
import { parsePath } from './paths';
import { throughSourceMaps } from './source-maps';

/** How many lines are searched for the names of folders, to tell apart files of one name. */
const CONTEXT_LINES = 400;
const MAX_IGNORED_NAMES = 40;
const MAX_IGNORED_DEPTH = 8;

/** A mention of one of the project's files. */
export interface Located {
  mention: Mention;
  frame: FileLine;
  /** The path as the text spells it. */
  spelling: string;
  /** Whether a source map led here, so that what the text quotes is not from this file. */
  isMapped: boolean;
}

/** The mentions that are places in the project, in the order of the text. */
export async function locateMentions(mentions: Mention[], lines: string[], project: Project): Promise<Located[]> {
  if (mentions.length === 0) return [];
  const keys = mentions.map(({ paths }) => paths.join('\n'));
  const distinct = [...new Set(keys)];
  const firstRow = Math.max(0, mentions[0]!.row - CONTEXT_LINES / 2);
  const context = lines.slice(firstRow, firstRow + CONTEXT_LINES).map((line) => line.slice(0, 300));
  const wanted = distinct.map((key) => key.split('\n'));
  const matches = await matchInProject(wanted, project, context.join('\n'));
  const found = new Map(distinct.map((key, index) => [key, matches[index]]));
  const files = matches.flatMap((match) => match?.file ?? []);
  const sourceOf = await throughSourceMaps(files, project);

  return mentions.flatMap((mention, index) => {
    const match = found.get(keys[index]!);
    const frame = match && sourceOf(match.file, mention);
    return frame ? { mention, frame, spelling: match.spelling, isMapped: frame.file !== match.file } : [];
  });
}

/** An ignored file is taken only for a path that no listed file explains. */
async function matchInProject(wanted: string[][], project: Project, context: string): Promise<(Match | undefined)[]> {
  const listed = await project.files();
  const matches = matchPaths(wanted, listed, project.roots, context);
  const unexplained = wanted.flatMap((spellings, index) => (matches[index] ? [] : spellings.slice(0, 1)));
  const ignored = await ignoredNamesakes(unexplained, project);
  if (ignored.length === 0) return matches;
  const widened = matchPaths(wanted, [...listed, ...ignored], project.roots, context);
  return matches.map((match, index) => match ?? widened[index]);
}

/** The files that bear the name of one of these paths and that git ignores, as it does most built code. */
async function ignoredNamesakes(spellings: string[], project: Project): Promise<string[]> {
  const names = spellings
    .map(parsePath)
    .flatMap(({ segments, belowLibrary }) => (belowLibrary === undefined ? segments.slice(-1) : []));
  if (names.length === 0) return [];
  const globs = [...new Set(names)]
    .slice(0, MAX_IGNORED_NAMES)
    .map((name) => `--glob=${name.replace(/[^\p{L}\w.-]/gu, '?')}`);
  const listed = new Set(await project.files());
  const files = await project.find(['--files', '--no-ignore', `--max-depth=${MAX_IGNORED_DEPTH}`, ...globs]);
  return files.filter((file) => !listed.has(file) && !isSecretFile(file));
}
