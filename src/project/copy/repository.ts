import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

const SHARED = /^(refs|packed-refs|reftable|logs|info|shallow)$/;
const PER_CHECKOUT = /^([A-Z_]*HEAD|index|sharedindex\.\w+)$/;

/** Files keep their times in the copy but not their inodes, so this much lets git trust the copied index. */
const OVERRIDES = '\n[core]\n\tbare = false\n\tfsmonitor = false\n\ttrustctime = false\n\tcheckStat = minimal\n';

/**
 * The git data behind a `.git`, be that a folder or the pointer of a submodule or worktree. Its copy is always a
 * repository of its own, which borrows the original's objects and can write to nothing of the original's.
 */
export class Repository {
  private constructor(
    private readonly checkout: string,
    private readonly shared: string,
  ) {}

  static at(dotGit: string): Repository | undefined {
    if (!existsSync(dotGit)) return undefined;
    const checkout = statSync(dotGit).isFile() ? pointedAt(dotGit) : dotGit;
    if (!existsSync(join(checkout, 'HEAD'))) return undefined;
    const commonDir = join(checkout, 'commondir');
    return new Repository(checkout, existsSync(commonDir) ? pointedAt(commonDir) : checkout);
  }

  get objects(): string {
    return join(this.shared, 'objects');
  }

  /** The paths that are copied as they are. */
  parts(): string[] {
    const matching = (folder: string, names: RegExp): string[] =>
      readdirSync(folder).flatMap((name) => (names.test(name) ? [join(folder, name)] : []));
    return [...matching(this.shared, SHARED), ...matching(this.checkout, PER_CHECKOUT)];
  }

  /** Adds the rest to a folder that holds only the parts. `objects` is where commands find the original's. */
  complete(copy: string, objects: string, redirect: (text: string) => string): void {
    mkdirSync(join(copy, 'objects', 'info'), { recursive: true });
    writeFileSync(join(copy, 'objects', 'info', 'alternates'), `${objects}\n`);
    const configFile = join(this.shared, 'config');
    const config = existsSync(configFile) ? readFileSync(configFile, 'utf8') : '';
    writeFileSync(join(copy, 'config'), redirect(config.replace(/^[ \t]*worktree[ \t]*=.*$/gim, '')) + OVERRIDES);
  }
}

const pointedAt = (file: string): string =>
  resolve(
    dirname(file),
    readFileSync(file, 'utf8')
      .replace(/^gitdir:/, '')
      .trim(),
  );
