import { statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tempFolder, writeFiles } from '../support/folders';
import { RUNS_ALL } from '../support/long';
import { named, observeInPlace, statuses } from './in-place';
import { observeIn } from './observing';
import { tinyProject } from './tiny-projects';

const TOUCH = {
  python: 'open("hanging", "w").close()',
  go: 'os.Create("hanging")',
  cargo: 'std::fs::write("hanging", "").unwrap();',
  maven: 'new java.io.File("hanging").createNewFile();',
};

for (const runner of ['pytest', 'unittest', 'django', 'go', 'cargo', ...(RUNS_ALL ? ['maven'] : [])]) {
  const project = await tinyProject(runner);

  describe.skipIf(!project)(runner, () => {
    const { command, equals, nameOf, testFile, files } = project ?? {};
    const passes = equals?.('total(5, 2)', 10);
    const fails = equals?.('total(5, 2)', 11);

    test('reports the same results bare, behind scripts and in a chain, and runs only what is selected', async () => {
      const shop = files({ cart: { a: fails, b: passes, c: project.skip }, till: { b: passes } });
      const folder = tempFolder(shop);
      const expected = {
        [nameOf('cart', 'a')]: 'failed',
        [nameOf('cart', 'b')]: 'passed',
        [nameOf('cart', 'c')]: 'skipped',
        [nameOf('till', 'b')]: 'passed',
      };

      const bare = await observeInPlace(folder, command);
      expect(statuses(bare), bare.output).toEqual(expected);
      expect(bare.results.map(({ file }) => file).sort()).toEqual(['cart', 'cart', 'cart', 'till'].map(testFile));
      expect(bare.runners).toEqual([runner === 'django' ? 'unittest' : runner]);
      expect(bare.exitCode).toBe(runner === 'cargo' ? 101 : 1);
      expect(named(bare, nameOf('cart', 'a')).message).toMatch(/10[^]*11|11[^]*10/);
      expect(named(bare, nameOf('cart', 'a')).message).toContain(testFile('cart').split('/').at(-1));

      const chained = await observeIn(shop, 'npm test && echo done');
      expect(statuses(chained)).toEqual(expected);
      expect(statuses(chained, 'step')).toEqual({ 'echo done': 'passed' });
      expect(chained.exitCode).not.toBe(0);

      const narrowed = await observeInPlace(folder, 'make test', { only: [{ file: testFile('till') }] });
      expect(narrowed.results).toEqual([
        { kind: 'test', file: testFile('till'), name: nameOf('till', 'b'), status: 'passed' },
      ]);
      expect(narrowed.exitCode).toBe(0);

      // Surefire is narrowed to whole classes, and its own tests cover a module with none of them.
      if (runner === 'maven') return;
      const one = { file: testFile('cart'), name: nameOf('cart', 'b') };
      const single = await observeInPlace(folder, command, { only: [one] });
      expect(single.results).toEqual([{ kind: 'test', ...one, status: 'passed' }]);

      const none = await observeInPlace(folder, command, { only: [{ file: 'cart.test.js', name: 'adds' }] });
      expect([none.exitCode, statuses(none)]).toEqual([0, {}]);
    }, 180_000);

    test('sees an exit and a hang, and a source that was swapped for an older one', async () => {
      const folder = tempFolder(files({ cart: { a: passes, b: project.exit } }));
      const inOrder = runner === 'cargo' ? `${command} -- --test-threads=1` : command;
      const exited = await observeInPlace(folder, inOrder);
      expect(statuses(exited)).toEqual({ [nameOf('cart', 'a')]: 'passed', [nameOf('cart', 'b')]: 'unfinished' });

      const hangs = `${TOUCH[runner] ?? TOUCH.python}\n${project.hang}`;
      const { mtime } = statSync(join(folder, project.sourceFile));
      writeFiles(folder, files({ cart: { a: passes, b: hangs } }, project.returning('price + count')));
      utimesSync(join(folder, project.sourceFile), mtime, mtime);
      const killed = await observeInPlace(folder, inOrder, { killAt: 'hanging' });
      expect(statuses(killed)).toEqual({ [nameOf('cart', 'a')]: 'failed', [nameOf('cart', 'b')]: 'unfinished' });
    }, 180_000);

    test('names a test file that cannot be loaded', async () => {
      const folder = tempFolder(files({ cart: { a: passes }, till: { a: 'not code at all(' } }));
      const { results, exitCode } = await observeInPlace(folder, command);
      expect(results).toContainEqual(
        expect.objectContaining({
          kind: 'file',
          file: testFile('till'),
          status: 'failed',
          message: expect.stringMatching(/till/i),
        }),
      );
      if (project.sourceFile.endsWith('.py'))
        expect(statuses({ results })).toEqual({ [nameOf('cart', 'a')]: 'passed' });
      expect(exitCode).not.toBe(0);
    });
  });
}
