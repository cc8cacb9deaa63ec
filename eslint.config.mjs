import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';
import folderOrder from './scripts/eslint-folder-order.mjs';

/** Lowest first. A file imports only from its own folder and those before it. */
const FOLDERS = `
  src  src/schemas
  src/models  src/providers/common  src/providers/anthropic  src/providers/openai  src/providers
  src/project/secrets  src/project  src/project/commands  src/project/sandbox  src/project/copy
  src/runners/adapters  src/runners
  src/runs  src/wording  src/draft
  src/evidence/code  src/evidence/trace  src/evidence/running  src/evidence/failure  src/evidence/suspects
  src/evidence/regression  src/evidence
  src/agent  src/agent/tools  src/round
  src/proof/change  src/proof/verdict  src/proof/stages  src/proof
  src/crew  src/brain  src/reading  src/modes  src/fleet
  src/caller  src/mcp  src/cli
  src/editor  src/editor/failures  src/editor/models  src/editor/review  src/editor/runs  src/editor/sidebar
  src/editor/agents  src/editor/app
  webview-ui  webview-ui/styles  webview-ui/parts  webview-ui/cards  webview-ui/composer  webview-ui/dock
  webview-ui/run  webview-ui/app`;

const forbid = (...patterns) => ({ '@typescript-eslint/no-restricted-imports': ['error', { patterns }] });
const editorApi = { regex: '^vscode$|/editor/', message: 'Only src/editor/ knows the editor.' };

export default typescript.config(
  { ignores: ['dist/', '.vscode-test/', 'test/fixtures/'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['src/**/*.ts', 'webview-ui/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { local: { rules: { 'folder-order': folderOrder } } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'local/folder-order': ['error', FOLDERS.trim().split(/\s+/)],
    },
  },
  { files: ['src/**/*.ts'], ignores: ['src/editor/**'], rules: forbid(editorApi) },
  {
    files: ['webview-ui/**/*.{ts,tsx}'],
    rules: forbid({ regex: '^vscode$|^node:', message: 'The page has neither the editor API nor Node.' }),
  },
);
