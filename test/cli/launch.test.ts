import { execSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startServer } from '../server';
import { say } from '../server/script';
import { FLEET, runFleet } from '../support/command-line';
import { tempFolder } from '../support/folders';
import { SHOP } from '../support/shop';

async function askIn(home) {
  const server = await startServer({ answer: () => say('It adds up prices.') });
  onTestFinished(server.close);
  const env = { ...server.env, FLEET_HOME: home };
  const { stdout } = await runFleet(['fix', 'What does total do?', '--json'], { cwd: tempFolder(SHOP), env });
  expect(JSON.parse(stdout)).toMatchObject({ answer: 'It adds up prices.' });
}

test('the code cache is made once, replaces that of another build, and is made again if it is damaged', async () => {
  const home = tempFolder({ 'code/fleet-OLDER.cjs.1': 'old' });
  await askIn(home);
  const [name, ...others] = readdirSync(join(home, 'code'));
  expect([name.includes('OLDER'), others]).toEqual([false, []]);
  const cache = join(home, 'code', name);
  const { mtimeMs, size } = statSync(cache);

  await askIn(home);
  expect(statSync(cache).mtimeMs).toBe(mtimeMs);

  writeFileSync(cache, readFileSync(cache).subarray(0, 1000));
  await askIn(home);
  expect(statSync(cache).size).toBeGreaterThan(size / 2);
});

test('Fleet works where it can keep no code cache', () => askIn(tempFolder({ code: 'a file' })));

test('the npm package holds every file that the command line loads', () => {
  const dist = dirname(FLEET);
  // Packing the real folder would build it again, under the other tests.
  const cwd = tempFolder({
    ...Object.fromEntries(readdirSync(dist).map((name) => [`dist/${name}`, '{}'])),
    'package.json': '{ "name": "fleet", "version": "1.0.0" }',
    '.npmignore': readFileSync(join(dist, '../.npmignore'), 'utf8'),
  });
  const [{ files }] = JSON.parse(execSync('npm pack --dry-run --json', { cwd }));
  const [bundle] = /fleet-\w+\.cjs/.exec(readFileSync(FLEET, 'utf8'));
  const loaded = readFileSync(join(dist, bundle), 'utf8').match(/(?<="(?:\.|dist)\/)[\w-]+\.cjs(?=")/g);
  expect(loaded).toContain('sdk-openai.cjs');
  expect(files.map(({ path }) => path)).toEqual(
    expect.arrayContaining(['fleet.js', 'package.json', bundle, ...loaded].map((name) => `dist/${name}`)),
  );
});
