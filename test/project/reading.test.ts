import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Draft } from '../../src/draft/draft';
import { search } from '../../src/draft/search';
import { RunLog } from '../../src/runs/log';
import { openProject, tempFolder } from '../support/folders';
import { sh } from './shell';

const APP = { 'app/.gitignore': 'built', 'app/built/a.js': '', 'app/src/a.js': '' };
const listing = async (folder) => (await openProject(folder)).files();

test.for([
  ['a repository', 'git init -q app'],
  ['a repository within another', 'git init -q; git init -q app'],
  ['a folder in no repository', 'true'],
  ['a folder of a home that is a repository', 'git init -q'],
])('a .gitignore above %s hides nothing of it', async ([, setUp], { onTestFinished }) => {
  const home = tempFolder({ '.gitignore': '*', ...APP });
  sh(home, setUp);
  vi.stubEnv('HOME', home);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await listing(join(home, 'app'))).toEqual(['.gitignore', 'src/a.js']);
});

test.for(['git init -q', 'touch go.work'])('the top of a monorepo (%s) says what a package ignores', async (setUp) => {
  const top = tempFolder({ '.gitignore': '*.log', 'app/a.log': '', ...APP });
  sh(top, setUp);
  expect(await listing(join(top, 'app'))).toEqual(['.gitignore', 'src/a.js']);
});

test.for([
  ['', ['a: 1.js', 'src/cart.js']],
  ['src', ['src/cart.js']],
  ['*.js', ['a: 1.js', 'src/cart.js']],
  ['binary', []],
])('a search in %j gives lines of any content, and none of a secret or binary file', async ([within, files]) => {
  const text = 'first\r\n"needle\u2028 \r"\n';
  const folder = tempFolder({ 'a: 1.js': text, 'src/cart.js': text, '.env': text, binary: `\0${text}` });
  const draft = new Draft(new RunLog(tempFolder()), await openProject(folder));
  expect(await search(draft, 'brain', 'need.e', within, 10)).toEqual(
    files.map((file) => ({ file, line: 2, column: 2, text: '"needle\u2028 \r"' })),
  );
});
