import ignore, { type Ignore } from 'ignore';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, sep } from 'node:path';

/** Says what git ignores below a folder, without waiting for a process. Needs no repository. */
export class GitIgnore {
  private readonly rules = new Map<string, Ignore | undefined>();
  private readonly folders = new Map<string, boolean>();

  constructor(private readonly top: string) {}

  /** The path is absolute. The nearest rule that speaks of it decides. */
  ignores(path: string, isFolder = false): boolean {
    if (path === this.top || dirname(path) === path) return false;
    if (this.ignoresFolder(dirname(path))) return true;
    for (let folder = dirname(path); folder.length >= this.top.length; folder = dirname(folder)) {
      const within = path.slice(join(folder, sep).length).replaceAll(sep, '/') + (isFolder ? '/' : '');
      const verdict = this.rulesIn(folder)?.test(within);
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
      if (folder === this.top) break;
    }
    return false;
  }

  ignoresFolder(folder: string): boolean {
    if (!this.folders.has(folder)) this.folders.set(folder, this.ignores(folder, true));
    return this.folders.get(folder)!;
  }

  private rulesIn(folder: string): Ignore | undefined {
    if (!this.rules.has(folder)) {
      const personal = folder === this.top ? [personalRules(), join(folder, '.git/info/exclude')] : [];
      const text = [...personal, join(folder, '.gitignore')].map(textOf).join('\n').trim();
      this.rules.set(folder, text ? ignore({ allowRelativePaths: true }).add(text) : undefined);
    }
    return this.rules.get(folder);
  }
}

function personalRules(): string {
  const folder = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git');
  const config = [join(homedir(), '.gitconfig'), join(folder, 'config')].map(textOf).join('\n');
  const named = /^\s*excludesfile\s*=\s*"?([^"\r\n]+)/im.exec(config)?.[1];
  return named?.trim().replace(/^~/, homedir()) ?? join(folder, 'ignore');
}

function textOf(file: string): string {
  try {
    return existsSync(file) ? readFileSync(file, 'utf8').replace(/^\ufeff/, '') : '';
  } catch {
    return '';
  }
}
