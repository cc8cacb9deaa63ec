import { expect, test } from 'vitest';
import { relatedTests } from '../../src/proof/stages/related-tests';
import { openProject, tempFolder } from '../support/folders';

const FILES = {
  'index.js': 'exports.build = () => 1;\n',
  'test/bundle.test.js': "test('is bundled', () => require('../index'));",
  'test/quoting.test.js': "test('escapes a backslash in a constant', () => require('..'));",
  'test/fuzz/index.js': "require('../..').build('a constant with a backslash');",
  'test/dates.test.js': "test('prints dates', () => require('..'));",
};
const log = { state: { task: { problem: 'A constant with a backslash is not escaped' } }, blob: Buffer.from };

test('tests that use the words of the report come before one that only names the file', async () => {
  const changed = [{ path: 'index.js', encoding: 'utf8', base: FILES['index.js'], result: 'exports.build = 2;\n' }];
  expect(await relatedTests(log, await openProject(tempFolder(FILES)), changed)).toEqual([
    'test/quoting.test.js',
    'test/bundle.test.js',
  ]);
});

test('no change has no tests, whatever the report says', async () => {
  expect(await relatedTests(log, await openProject(tempFolder(FILES)), [])).toEqual([]);
});
