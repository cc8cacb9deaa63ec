import { rmSync } from 'node:fs';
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

// These two ship a binary and grammars that are found beside their own code, so they stay packages.
const node = {
  ...common,
  platform: 'node',
  target: 'node20',
  external: ['@vscode/ripgrep', '@vscode/tree-sitter-wasm'],
  // proper-lockfile uses none of the calls that graceful-fs retries, and loading that slows every start.
  alias: { 'graceful-fs': 'node:fs' },
  plugins: [sdksApart],
};

const commonJs = {
  ...node,
  format: 'cjs',
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  define: { 'import.meta.dirname': '__dirname' },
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
    ...node,
    entryPoints: { fleet: 'src/cli/main.ts' },
    format: 'esm',
    splitting: true,
    outdir: 'dist',
    chunkNames: 'fleet-[hash]',
    banner: { js: "import{createRequire as __require}from'node:module';const require=__require(import.meta.url);" },
  },
  {
    ...common,
    entryPoints: { webview: 'webview-ui/app/main.tsx' },
    outdir: 'dist',
    loader: { '.ttf': 'file', '.svg': 'dataurl' },
    assetNames: '[name]',
  },
];

rmSync('dist', { recursive: true, force: true });
await Promise.all(builds.map((options) => build(options)));
