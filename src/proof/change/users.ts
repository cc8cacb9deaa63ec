// Who makes use of a file: the checks' commands, the tests or the product.
import * as z from 'zod';
import { posix } from 'node:path';
import { readIfAllowed } from '../../evidence/code/source';
import { isCode } from '../../project/fingerprint';
import type { Project } from '../../project/project';
import { locate } from '../../project/roots';
import { foldersAbove, parseManifest } from '../../runners/folders';
import { isTestFile, stemOf } from '../../runners/test-files';
import { asPattern } from '../../text';
import { isLoadedBySettings, isSettings } from './settings';

const CHECK_SCRIPT = /check|repro|verify|test|spec|bench|smoke|sanity|e2e|acceptance|regress/i;

const entryPointsSchema = z
  .object({ main: z.unknown(), module: z.unknown(), bin: z.unknown(), exports: z.unknown() })
  .partial();

export class Users {
  private readonly words: Set<string>;

  /** `commands` is the text of all that runs checks. */
  constructor(
    readonly project: Project,
    readonly commands: string,
  ) {
    this.words = new Set(commands.split(/[\s/\\"',]+/));
  }

  readonly isRun = (path: string): boolean => this.words.has(posix.basename(path));

  /** A program that a check runs may well hold the bug, unless its name says that it is the check. */
  isCheckScript(path: string): boolean {
    return this.isRun(path) && CHECK_SCRIPT.test(posix.basename(path));
  }

  /** Whose code, other than that of `path`, matches a pattern. */
  async of(path: string, pattern: string): Promise<{ byTests: boolean; byProduct: boolean }> {
    const users = (await this.project.find(['--files-with-matches', `--regexp=${pattern}`])).filter(
      (file) => file !== path && isCode(file) && !isSettings(file),
    );
    const others = users.filter((file) => !isTestFile(file) && !this.isCheckScript(file));
    // A set-up file is no more the product than a test is.
    const isSetUp = others.length === 1 && (await isLoadedBySettings(others[0]!, this.project));
    return { byTests: isSetUp || users.length > others.length, byProduct: !isSetUp && others.length > 0 };
  }

  /** Among tests, a name such as `utils` is common, so it counts only with its folder's. */
  async isImportedByProduct(path: string, isAmongTests: boolean): Promise<boolean> {
    const { name, dir } = posix.parse(path);
    const folder = asPattern(posix.basename(dir));
    const imported = `${isAmongTests ? `${folder}[./]` : ''}${asPattern(name)}`;
    const pattern =
      path.endsWith('.go') && dir ? `"[^"]+/${folder}"` : `\\b(import|from|require|use|include)\\b.*\\b${imported}\\b`;
    return (await this.of(path, pattern)).byProduct;
  }

  async hasOwnTest(path: string): Promise<boolean> {
    return (await this.project.files()).some(
      (file) => file !== path && isTestFile(file) && stemOf(file) === stemOf(path),
    );
  }

  /** A package may itself be a mock or a fake. Its manifest then names the file, or the build of it. */
  async isEntryPoint(path: string): Promise<boolean> {
    const { root, within } = locate(this.project.roots, path)!;
    const named = new RegExp(`["/]${asPattern(posix.parse(path).name)}[."]`);
    for (const folder of await foldersAbove(this.project, root, within)) {
      const entries = parseManifest(await folder.text('package.json'), JSON.parse, entryPointsSchema);
      if (entries) return named.test(JSON.stringify(Object.values(entries)));
    }
    return false;
  }

  /** Whether Rust builds it only for the tests, as it or a module around it is declared under `#[cfg(test)]`. */
  async isTestModule(path: string): Promise<boolean> {
    if (!path.endsWith('.rs')) return false;
    const parts = path.replace(/(\/mod)?\.rs$/, '').split('/');
    const files = await this.project.files();
    for (const [depth, name] of parts.entries()) {
      const above = posix.join(...parts.slice(0, depth));
      const declares = new RegExp(String.raw`#\[cfg\(test\)]\s*(pub\S* )?mod ${asPattern(name)};`);
      const parents = [`${above}.rs`, ...['lib.rs', 'main.rs', 'mod.rs'].map((file) => posix.join(above, file))];
      for (const parent of parents.filter((file) => files.includes(file)))
        if (declares.test((await readIfAllowed(this.project, parent))?.text ?? '')) return true;
    }
    return false;
  }
}
