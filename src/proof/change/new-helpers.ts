// A test file that imports a helper which the fix adds would not load without the fix, and none of its tests could show
// the bug. So the unfixed code is lent such helpers. Nothing there calls them, so it is as wrong as it was.
import { declarationsOf, outline } from '../../evidence/code/outline';
import type { Project } from '../../project/project';
import { TextFile } from '../../project/text-file';
import type { RunLog } from '../../runs/log';
import type { ChangedFile } from './change';
import { importersOf } from './importers';
import { load } from './versions';

/** To require a name that is not there is no error. */
const COMMON_JS = /^\s*(module\.)?exports\b/m;
const LOADS_BY_IMPORT = /\.([cm]?[jt]sx?|py)$/;
const GO_IMPORT = /^(?:import |\t)("(?:[\w.-]+\/)*(\w+)")$/gm;

/** What the report names, or the project already uses, is no helper: its absence may be the bug. */
export function withHelpersLent(
  files: ChangedFile[],
  report: string,
  project: Project,
  log: Pick<RunLog, 'store' | 'blob'>,
): Promise<ChangedFile[]> {
  const tested = new Set(files.flatMap(({ testText }) => testText.match(/[\w$]+/g) ?? []));
  const isHelper = async (name: string): Promise<boolean> =>
    tested.has(name) &&
    !report.includes(name) &&
    !(await project.find(['--files-with-matches', '--word-regexp', '--fixed-strings', `--regexp=${name}`])).length;
  // In other languages a file may be compiled with its neighbours, whether or not they use it.
  const isHelperFile = async ({ path, newNames }: ChangedFile): Promise<boolean> =>
    LOADS_BY_IMPORT.test(path) &&
    (await Promise.all(newNames.map(isHelper))).includes(true) &&
    !(await importersOf(path, new Map(), project)).length;

  return Promise.all(
    files.map(async (file) => {
      const result = load(log, file, 'result');
      if (!result || !file.mustLoad) return file;
      if (!file.testsOnly) return (await isHelperFile(file)) ? { ...file, withHelpers: file.result! } : file;
      if (COMMON_JS.test(result.text)) return file;
      const lent: string[] = [];
      for (const name of new Set(file.newNames))
        if (await isHelper(name)) lent.push(...(await definitionOf(name, file.path, result)));
      if (!lent.length) return file;
      const unfixed = new TextFile(log.blob(file.testsOnly), file.encoding);
      const own = file.path.endsWith('.go') ? withImportsFor(lent.join(''), unfixed, result) : unfixed.rawLines;
      return { ...file, withHelpers: log.store(unfixed.withRawLines([...own, '\n', ...lent]).bytes) };
    }),
  );
}

/** Go builds no file that lacks an import, or has one too many. They join the package's line, so that no line moves. */
function withImportsFor(helpers: string, unfixed: TextFile, result: TextFile): string[] {
  const imports = [...result.text.matchAll(GO_IMPORT)]
    .filter(([, path, name]) => !unfixed.text.includes(path!) && new RegExp(`\\b${name}\\.`).test(helpers))
    .map(([, path]) => `; import ${path}`);
  return unfixed.rawLines.map((line) => line.replace(/^package \w+/, (clause) => clause + imports.join('')));
}

async function definitionOf(name: string, path: string, { text, rawLines }: TextFile): Promise<string[]> {
  const [own] = [
    ...(await outline(path, text)).filter((each) => each.name === name),
    ...(await declarationsOf(path, text, name)),
  ];
  return own && /^\S/.test(rawLines[own.startLine - 1]!)
    ? [...rawLines.slice(own.startLine - 1, own.endLine), '\n']
    : [];
}
