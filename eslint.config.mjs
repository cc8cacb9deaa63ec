import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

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
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { files: ['src/**/*.ts'], ignores: ['src/editor/**'], rules: forbid(editorApi) },
  {
    files: ['webview-ui/**/*.{ts,tsx}'],
    rules: forbid({ regex: '^vscode$|^node:', message: 'The page has neither the editor API nor Node.' }),
  },
);
