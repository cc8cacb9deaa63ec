import { rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';

const common = { bundle: true, minify: true, logLevel: 'warning' };

/** Few runs use these, so each is a file of its own that the editor and the command line load only then. */
const SDKS = {
  'sdk-openai': 'openai',
  'sdk-bedrock': '@anthropic-ai/bedrock-sdk',
  'sdk-vertex': '@anthropic-ai/vertex-sdk',
};
const sdksApart = {
  name: 'sdks-apart',
  setup(bundle) {
    for (const [file, name] of Object.entries(SDKS)) {
      bundle.onResolve({ filter: new RegExp(`^${name}$`) }, ({ kind }) =>
        kind === 'entry-point' ? undefined : { path: `./${file}.cjs`, external: true },
      );
    }
  },
};

const node = {
  ...common,
  platform: 'node',
  target: 'node20',
  // It finds its binary beside its own code, so it stays a package.
  external: ['@vscode/ripgrep'],
  // proper-lockfile uses none of the calls that graceful-fs retries, and loading that slows every start.
  alias: { 'graceful-fs': 'node:fs' },
  plugins: [sdksApart],
};

const commonJs = {
  ...node,
  format: 'cjs',
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  // Tree-sitter has a direct `eval` that no grammar reaches, and it would keep the whole bundle from being minified.
  define: { 'import.meta.dirname': '__dirname', eval: 'globalThis.eval' },
};

const builds = [
  { ...commonJs, entryPoints: SDKS, mainFields: ['module', 'main'] },
  {
    ...commonJs,
    entryPoints: { 'copy-worker': 'src/project/copy/worker.ts', 'pdf-worker': 'src/reading/pdf-worker.ts' },
  },
  {
    ...commonJs,
    entryPoints: { extension: 'src/editor/app/extension.ts', editor: 'src/editor/app/assemble.ts' },
    external: [...node.external, 'vscode'],
  },
  {
    ...common,
    entryPoints: { webview: 'webview-ui/app/main.tsx' },
    outdir: 'dist',
    loader: { '.ttf': 'file', '.svg': 'dataurl' },
    assetNames: '[name]',
  },
];

/** Outside ASCII there are only regular expressions, in which an escape means the same. */
const asAscii = (code) =>
  code.replace(/\\[\0-\x7f]|\\?([^\0-\x7f])/g, (all, unit) =>
    unit ? `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}` : all,
  );

/** One script in the form that src/cli/code-cache.ts takes, and its launcher. */
async function buildCommandLine() {
  const { outputFiles } = await build({
    ...commonJs,
    entryPoints: { fleet: 'src/cli/main.ts' },
    entryNames: '[name]-[hash]',
    write: false,
    // Such a script has no `import()`, and a raw template could not be escaped.
    supported: { 'dynamic-import': false, 'template-literal': false },
    // Bundled, ripgrep's few lines do not start Node's loader of modules.
    external: [],
    define: { ...commonJs.define, 'import.meta.url': '__filename' },
  });
  const [{ path, text }] = outputFiles;
  await build({
    ...commonJs,
    entryPoints: { fleet: 'src/cli/launch.ts' },
    outExtension: {},
    define: { ...commonJs.define, BUNDLE: JSON.stringify(basename(path)) },
  });
  writeFileSync(path, `(function(require,__filename,__dirname){${asAscii(text)}})`);
  // Node starts CommonJS sooner than a module.
  writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
}

rmSync('dist', { recursive: true, force: true });
await Promise.all([...builds.map((options) => build(options)), buildCommandLine()]);
