// No check can load a file that is gone, and the code that imports it may have no test.
import { posix } from 'node:path';
import { readIfAllowed } from '../../evidence/code/source';
import type { Project } from '../../project/project';
import type { TextFile } from '../../project/text-file';
import { asPattern } from '../../text';

const JAVASCRIPT = /\.[cm]?[jt]sx?$/;
const RELATIVE_IMPORT = /^(?!\s*(?:\/\/|\*)).*?\b(?:from|import|require)[ (]+['"](\.[^'"]*)['"]/gm;
/** An import of a folder's entry point from within, which names neither. */
const BY_DOTS = String.raw`['"]\.[./]*(index[.\w]*)?['"]`;
const PYTHON_IMPORT = /^[ \t]*(?:from +(\.*)([\w.]*) +)?import +(\([^)]*|.*)/gm;

/** As an import names it: with no extension, and a folder's entry point by the folder. */
const moduleOf = (path: string): string =>
  path.replace(/\.([cm]?[jt]sx?|json|py)$/, '').replace(/\/(index|__init__)?$/, '');

/** The files that still import a JavaScript or Python module that is deleted. `changed` is what the change leaves. */
export async function importersOf(
  path: string,
  changed: Map<string, TextFile | undefined>,
  project: Project,
): Promise<string[]> {
  const language = path.endsWith('.json') ? JAVASCRIPT : [JAVASCRIPT, /\.py$/].find((ending) => ending.test(path));
  if (!language) return [];
  const module = moduleOf(path);
  const isLeft = (file: string): boolean => language.test(file) && (!changed.has(file) || !!changed.get(file)?.text);
  const left = [...(await project.files()), ...changed.keys()].filter(isLeft);
  // It may have become a folder, or have another extension now.
  if (left.some((file) => moduleOf(file) === module)) return [];

  const naming = await project.find([
    '--files-with-matches',
    `--regexp=${asPattern(posix.basename(module))}`,
    `--regexp=${BY_DOTS}`,
  ]);
  const importers: string[] = [];
  for (const file of new Set([...naming, ...changed.keys()].filter(isLeft))) {
    const text = (changed.get(file) ?? (await readIfAllowed(project, file)))?.text ?? '';
    const imported = (language === JAVASCRIPT ? relativeImports : pythonImports)(posix.dirname(file), text);
    if (imported.includes(module)) importers.push(file);
  }
  return importers;
}

const relativeImports = (folder: string, text: string): string[] =>
  [...text.matchAll(RELATIVE_IMPORT)].map(([, name]) => moduleOf(posix.join(folder, name!)));

/** Each imported name may be a module too. A package is sought at the top and in `src`. */
const pythonImports = (folder: string, text: string): string[] =>
  [...text.matchAll(PYTHON_IMPORT)].flatMap(([, dots, from = '', names]) => {
    const tops = dots ? [posix.join(folder, '../'.repeat(dots.length - 1))] : ['', 'src'];
    const modules = [from, ...(names!.match(/[\w.]+/g) ?? []).map((name) => `${from}.${name}`)];
    return tops.flatMap((top) => modules.map((name) => posix.join(top, ...name.split('.'))));
  });
