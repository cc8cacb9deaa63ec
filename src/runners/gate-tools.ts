import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Folder } from './adapters/runner';

/** The cheapest first. `check` is a script that may do any of the others' work. */
export const GATE_KINDS = ['lint', 'types', 'check', 'build'] as const;
export type GateKind = (typeof GATE_KINDS)[number];

/** A checker that a project may configure with no script to run it. */
interface GateTool {
  kind: GateKind;
  /** Matches a step of a script that runs it. */
  step: RegExp;
  /** The changed files that it cares about. */
  files: RegExp;
  detect(folder: Folder): Promise<string | false>;
}

const PYTHON = /\.(pyi?|toml|cfg|ini)$/;

export const GATE_TOOLS: GateTool[] = [
  {
    kind: 'lint',
    step: /\bruff (?!format)/,
    files: PYTHON,
    detect: async (folder) =>
      (folder.has(/^\.?ruff\.toml$/) || /^\[tool\.ruff[.\]]/m.test(await folder.text('pyproject.toml'))) &&
      isInstalled('ruff', folder) &&
      'ruff check --no-fix .',
  },
  {
    kind: 'types',
    step: /\bmypy(?: |$)/,
    files: PYTHON,
    async detect(folder) {
      const texts = ['mypy.ini', '.mypy.ini', 'pyproject.toml', 'setup.cfg'].map((name) => folder.text(name));
      const section = /^\[(?:tool\.)?mypy\].*(?:\r?\n(?!\[).*)*/m.exec((await Promise.all(texts)).join('\n'))?.[0];
      if (!section || !isInstalled('mypy', folder)) return false;
      return /^(files|packages|modules) *=/m.test(section) ? 'mypy' : 'mypy .';
    },
  },
  {
    kind: 'types',
    step: /\bpyright(?: |$)/,
    files: PYTHON,
    detect: async (folder) =>
      (folder.contains('pyrightconfig.json') || /^\[tool\.pyright\]/m.test(await folder.text('pyproject.toml'))) &&
      isInstalled('pyright', folder) &&
      'pyright',
  },
  {
    kind: 'lint',
    step: /\bgo vet\b/,
    files: /\.go$|go\.mod$/,
    detect: (folder) => Promise.resolve(folder.contains('go.mod') && 'go vet ./...'),
  },
  {
    kind: 'lint',
    step: /\bcargo clippy\b/,
    files: /\.(rs|toml)$/,
    async detect(folder) {
      const manifest = await folder.text('Cargo.toml');
      const isConfigured = folder.has(/^\.?clippy\.toml$/) || /^\[(workspace\.)?lints\.clippy\]/m.test(manifest);
      if (!manifest || !isConfigured || !isInstalled('cargo-clippy', folder)) return false;
      return /^\[workspace[.\]]/m.test(manifest) ? 'cargo clippy --workspace' : 'cargo clippy';
    },
  },
];

const LOCAL_BINS = [
  'node_modules/.bin',
  ...['.venv', 'venv', 'env'].flatMap((env) => [`${env}/bin`, `${env}/Scripts`]),
];

/** Many projects configure a tool that only their commit hooks or their editor install. */
const isInstalled = (program: string, folder: Folder): boolean =>
  [program, `${program}.exe`, `${program}.cmd`].some(
    (name) =>
      LOCAL_BINS.some((bin) => folder.inherits(`${bin}/${name}`)) ||
      (process.env.PATH ?? '').split(delimiter).some((bin) => bin && existsSync(join(bin, name))),
  );
