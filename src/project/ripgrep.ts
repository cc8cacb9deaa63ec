import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { Refusal } from '../refusal';
import { repositoryAround, treesAround, upFrom } from './trees';

const ALWAYS = ['--no-config', '--no-messages', '--hidden', '--path-separator=/'];
const NOT_SOURCE = ['.git', 'node_modules', '__pycache__', '.venv'].map((folder) => `--glob=!${folder}`);

/** Runs ripgrep in a folder and yields its output by line. Leaving the loop early ends the search. */
export async function* ripgrep(args: string[], cwd: string, input?: string): AsyncGenerator<string> {
  const { rgPath } = await import('@vscode/ripgrep');
  const stdin = input === undefined ? 'ignore' : 'pipe';
  const child = spawn(rgPath, [...ALWAYS, ...NOT_SOURCE, ...ignoreRules(cwd), ...args], {
    cwd,
    stdio: [stdin, 'pipe', 'pipe'],
  });
  await once(child, 'spawn');
  // A search that ends early closes the pipe under the writer, which is no fault.
  child.stdin?.on('error', () => undefined).end(input);
  const complaint = text(child.stderr!);
  try {
    yield* createInterface({ input: child.stdout!, crlfDelay: Infinity });
    const problem = /^rg: (?!No files were searched)[^]+/.exec(await complaint)?.[0];
    if (problem) throw new Refusal(problem.slice('rg: '.length).trim());
  } finally {
    child.kill();
  }
}

/** A .gitignore counts with no repository too, but not one above the project: a home folder's often hides everything. */
function ignoreRules(folder: string): string[] {
  const tree = treesAround([folder])[0]!;
  const repository = repositoryAround(folder);
  if (repository && upFrom(repository).includes(tree)) return [];
  return tree === folder ? ['--no-require-git', '--no-ignore-parent'] : ['--no-require-git'];
}

const NOT_CODE = [
  '--max-filesize=1M',
  '--glob=!*.{md,mdx,rst,adoc,map,log,lock}',
  '--glob=!.{github,gitlab,circleci}*',
];

const COMMENT = /^\s*(\/\/|\/?\*|#(?![[!]))/;

/** Those of the words that stand in the folders' code or settings, outside comments. */
export async function mentionedIn(folders: string[], words: string[], flags: string[] = []): Promise<string[]> {
  const args = [...NOT_CODE, ...flags, '--json', '--max-count=20', '--word-regexp', '--fixed-strings', '--file=-', '.'];
  const found = new Set<string | undefined>();
  for (const folder of words.length ? folders : []) {
    for await (const record of ripgrep(args, folder, words.join('\n'))) {
      const { lines, submatches = [] } = (JSON.parse(record) as { data: Found }).data;
      if (!COMMENT.test(lines?.text ?? '')) for (const { match } of submatches) found.add(match.text);
      if (found.size === words.length) return words;
    }
  }
  return words.filter((word) => found.has(word));
}

interface Found {
  lines?: { text?: string };
  submatches?: { match: { text?: string } }[];
}
