import { append } from '../../lists';
import { git, PLAIN_DIFF } from '../../project/git';
import { locate, prefixOf, type Root } from '../../project/roots';
import type { SightOf } from '../../schemas/sights';
import { shorten } from '../../text';
import { isMinified } from '../code/generated';
import { outline } from '../code/outline';
import { isProductCode } from '../code/search';
import { Source, type Section, type Sources } from '../code/source';
import { hunksOf } from '../suspects/history';

const MAX_FILES = 60;
const MAX_DIFF = 2000;

/**
 * What changed from one commit to another, or to the disk, by the functions of today. Lines have moved since, so a function
 * is known by its name.
 */
export async function changesBetween(
  [from, to]: string[],
  root: Root,
  sources: Sources,
): Promise<SightOf<'bisection'>['changes']> {
  const { project, signal } = sources;
  const compare = to ? ['diff-tree', '-r', from!, to] : ['diff-index', from!];
  const diff = await git(root.folder, [...compare, '-U0', '-M', ...PLAIN_DIFF], { signal });
  const hunks = hunksOf(diff, prefixOf(project.roots, root)).filter(({ file }) => isProductCode(file));
  const moves = await movesSince(to ?? from!, root, sources);

  const diffs = new Map<Section, string[]>();
  for (const file of [...new Set(hunks.map((hunk) => hunk.file))].slice(0, MAX_FILES)) {
    // Opening it is also what tells whether a model may see it.
    const now = await sources.open(moves.get(file) ?? file);
    if (!now || project.isPrivate(file) || isMinified(now.file, now.lines)) continue;
    const text =
      to &&
      (await git(root.folder, ['cat-file', 'blob', `${to}:./${locate(project.roots, file)!.within}`], { signal }));
    const then = text ? new Source(file, text.split('\n'), await outline(file, text)) : now;
    for (const { startLine, endLine, diff } of hunks.filter((hunk) => hunk.file === file)) {
      const touched = then.sections.filter(
        (each) => each.name && each.startLine <= endLine && startLine <= each.endLine,
      );
      const innermost = touched.filter((each) => each.startLine >= startLine || each === then.sectionAt(startLine));
      for (const { name, startLine: was } of innermost) {
        const distance = (section: Section): number => Math.abs(section.startLine - was);
        const [section] = now.sections.filter((each) => each.name === name).sort((a, b) => distance(a) - distance(b));
        if (section) append(diffs, section, diff);
      }
    }
  }
  return [...diffs].map(([{ file, startLine, name }, parts]) => ({
    file,
    line: startLine,
    name,
    diff: shorten(project.secrets.mask(parts.join('\n')), MAX_DIFF),
  }));
}

/** By project path, where each file that has been moved since a commit is now. */
async function movesSince(commit: string, root: Root, { project, signal }: Sources): Promise<Map<string, string>> {
  const rows = await git(root.folder, ['diff-index', '--name-status', '-M30%', '--relative', commit], { signal });
  const prefix = prefixOf(project.roots, root);
  return new Map([...rows.matchAll(/^R\d+\t(.+)\t(.+)$/gm)].map(([, from, to]) => [prefix + from, prefix + to]));
}
