import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { snapshot } from '../support/fleet';
import { tempFolder } from '../support/folders';
import { gather } from './gathering';

const CHECK = { command: 'sh repro.sh' };

const library = (rate, version) => `version() {\n  echo ${version}\n}\n\ntax() {\n  echo ${rate}\n}\n`;

/** A repository with a commit for each text of lib.sh, the first tagged v1.0.0, and a check that is in none. */
function history(texts) {
  const folder = tempFolder({ 'repro.sh': '. ./lib.sh\ntest "$(tax)" = 20 || { echo "tax is $(tax)"; exit 1; }\n' });
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commits = texts.map(
    (text, at) =>
      `commit refs/heads/main\ncommitter A <a@example.com> ${1e9 + at} +0000\n${data(`Change ${at}`)}M 644 inline lib.sh\n${data(text)}` +
      (at ? '' : 'reset refs/tags/v1.0.0\nfrom refs/heads/main\n'),
  );
  const git = (args, input?) => execFileSync('git', args.split(' '), { cwd: folder, input });
  git('init -q -b main');
  git('fast-import --quiet', commits.join(''));
  git('reset -q --hard');
  return folder;
}

const brokenFrom = (culprit, count) => Array.from({ length: count }, (_, at) => library(at < culprit ? 20 : 19, at));

test('a thousand commits take about ten runs, and the repository is left as it was', async () => {
  const folder = history(brokenFrom(613, 1001));
  const before = snapshot(folder);
  const { sights, text } = await gather(folder, { ...CHECK, problem: 'It worked in 1.0.0.' });
  expect(sights).toMatchObject([{ kind: 'bisection', commits: [{ subject: 'Change 613' }], skipped: 0 }]);
  expect(sights[0].runs).toBeLessThanOrEqual(10);
  expect(text).toContain('tax lib.sh:5\n-  echo 20\n+  echo 19');
  expect(snapshot(folder)).toEqual(before);
});

test('a stretch of commits that cannot run the check is skipped', async () => {
  const texts = brokenFrom(50, 60).map((text, at) => (at > 15 && at < 45 ? 'echo SyntaxError; exit 1\n' : text));
  const { sights } = await gather(history(texts), { ...CHECK, good: 'v1.0.0' });
  expect(sights[0].commits).toMatchObject([{ subject: 'Change 50' }]);
  expect(sights[0].skipped).toBeGreaterThan(0);
  expect(sights[0].runs).toBeLessThan(15);
});

test('a commit that fails in another way is no better', async () => {
  const texts = brokenFrom(2, 6).map((text, at) => (at === 2 || at === 3 ? 'echo something else; exit 3\n' : text));
  const { sights } = await gather(history(texts), { ...CHECK, good: 'v1.0.0' });
  expect(sights[0].commits).toMatchObject([{ subject: 'Change 2' }]);
});

test('the culprit’s change is found in a file that has been renamed since', async () => {
  const folder = history(brokenFrom(1, 2));
  execFileSync('git', ['mv', 'lib.sh', 'tax.sh'], { cwd: folder });
  writeFileSync(join(folder, 'repro.sh'), '. ./[lt]*.sh\ntest "$(tax)" = 20\n');
  const { sights } = await gather(folder, { ...CHECK, good: 'v1.0.0' });
  expect(sights[0].changes).toContainEqual(expect.objectContaining({ file: 'tax.sh', name: 'tax' }));
});

test('a stretch with another fault, which was mended, is not blamed', async () => {
  const texts = brokenFrom(6, 8).map((text, at) => (at > 0 && at < 5 ? 'echo TypeError: no; exit 1\n' : text));
  const folder = history(texts);
  writeFileSync(join(folder, 'repro.sh'), '. ./lib.sh\ntest "$(tax)" = 20 || { echo AssertionError: tax; exit 1; }\n');
  expect((await gather(folder, { ...CHECK, good: 'v1.0.0' })).sights[0].commits).toMatchObject([
    { subject: 'Change 6' },
  ]);
});

test('where the culprit cannot run the check, every commit that it may be is named', async () => {
  const texts = brokenFrom(2, 5).with(2, 'echo SyntaxError; exit 1\n');
  const { sights } = await gather(history(texts), { ...CHECK, good: 'v1.0.0' });
  expect(sights[0].commits.map(({ subject }) => subject)).toEqual(['Change 2', 'Change 3']);
});

test('no commit is blamed for what failed from the start, or for uncommitted work', async () => {
  const never = await gather(history(brokenFrom(0, 4)), { ...CHECK, good: 'v1.0.0' });
  expect(never.sights).toMatchObject([{ outcome: 'failsThereToo', commits: [] }]);

  const folder = history(brokenFrom(9, 4));
  writeFileSync(join(folder, 'lib.sh'), library(21, 3));
  const { sights } = await gather(folder, { ...CHECK, good: 'v1.0.0' });
  expect(sights).toMatchObject([{ outcome: 'uncommitted', commits: [], changes: [{ name: 'tax' }] }]);
});
