import { resolve } from 'node:path';
import { Linter } from 'eslint';
import typescript from 'typescript-eslint';
import { expect, test } from 'vitest';
import rule from '../scripts/eslint-folder-order.mjs';

const config = {
  files: ['**/*.ts'],
  languageOptions: { parser: typescript.parser },
  plugins: { local: { rules: { order: rule } } },
  rules: { 'local/order': ['error', ['src', 'src/editor', 'src/editor/review']] },
};

test.for([
  ['src/editor/review/a.ts', `import './b'; import '.'; import '../b'; import '../../b'; import 'zod';`, []],
  ['src/editor/a.ts', `import './review/b'; import './review';`, ['upward', 'upward']],
  ['src/a.ts', `import type { B } from './editor/b'; type C = import('./editor/b').C;`, ['upward', 'upward']],
  ['src/a.ts', `export * from './editor/b'; export { b } from './editor/b';`, ['upward', 'upward']],
  ['src/a.ts', `await import('./editor/b');`, ['upward']],
  ['src/a.ts', `import '../test/b';`, ['unlisted']],
  ['src/editor/new/a.ts', '', ['unlisted']],
])('in %s, %j gives %j', ([file, code, expected]) => {
  const messages = new Linter().verify(code, config, resolve(file));
  expect(messages.map(({ messageId }) => messageId)).toEqual(expected);
});
