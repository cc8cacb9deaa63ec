// The user's other folders that a project may need. The rest of a home folder stays hidden, as any of it may hold a key.
import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ifReadable } from '../disk';
import { mentionedIn, ripgrep } from '../ripgrep';
import type { SecretSearch } from './credentials';
import { homeFolders } from './home';

/** Each folder that is shown takes a mount, and so a little of every command's time. */
const MOST_UNNAMED = 30;
const MOST_NAMED = 50;
/** A folder with more subfolders than this stays hidden, as its secret files are not all known. */
const MOST_SEARCHED = 5000;
/** Tools write absolute paths into these, and git ignores them. */
const GENERATED = '{*.pth,*.egg-link,__editable__*,pyvenv.cfg,CMakeCache.txt,local.properties}';

/** The siblings that were not copied, what the project names by an absolute path or a neighbour's name, and small neighbours. */
export async function surroundingsOf(trees: string[], siblings: string[], search: SecretSearch): Promise<string[]> {
  const homes = homeFolders();
  const parents = [...new Set(trees.map((tree) => dirname(tree)))];
  const beside = parents.map((parent) =>
    (ifReadable(() => readdirSync(parent)) ?? []).map((name) => join(parent, name)),
  );
  const isAtHome = (path: string): boolean => homes.some((home) => path.startsWith(`${home}/`));
  const neighbours = beside.flat().filter((path) => isAtHome(path) && !trees.includes(path));
  const [names, absolute] = await Promise.all([
    mentionedIn(
      trees,
      neighbours.map((path) => basename(path)).filter((name) => !/^\.|\p{Cc}/u.test(name)),
    ),
    pathsAtHome(trees, homes),
  ]);
  const few = beside.flatMap((entries, at) =>
    entries.length > MOST_UNNAMED || homes.includes(parents[at]!) ? [] : entries,
  );
  const isWanted = (path: string): boolean =>
    names.includes(basename(path)) || (few.includes(path) && search(path).isWhole);
  const wanted = [...siblings, ...[...neighbours.filter(isWanted), ...absolute].slice(0, MOST_UNNAMED + MOST_NAMED)];
  return wanted.filter((path) => search(path, MOST_SEARCHED).isWhole || !isAtHome(path));
}

async function pathsAtHome(trees: string[], homes: string[]): Promise<string[]> {
  const starts = homes.map((home) => home.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&')).join('|');
  const search = ['--only-matching', '--no-filename', '--max-filesize=1M', `--regexp=(${starts})/[^"'\`\\n:;,()<>]+`];
  const passes = [
    ['--glob=!*.{md,log,map,snap}', '.'],
    ['--no-ignore', '--max-depth=6', `--glob=${GENERATED}`, '--glob=.venv', '.'],
  ];
  const found = new Set<string>();
  for (const tree of homes.length ? trees : []) {
    for (const pass of passes) {
      for await (const path of ripgrep([...search, ...pass], tree)) {
        // It may have a space in it, or end at one.
        if (!trees.some((each) => path.startsWith(each))) found.add(path.trim()).add(path.split(' ')[0]!);
        if (found.size >= MOST_NAMED) break;
      }
    }
  }
  return [...found];
}
