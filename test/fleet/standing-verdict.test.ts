// The verdict that is shown is always that of exactly what is accepted or still waiting.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { digest } from '../../src/runs/log';
import { runAsMarkdown } from '../../src/wording/markdown';
import { proposed, setUp } from '../support/fleet';
import { RUNS_ALL } from '../support/long';
import { CART, CHECK, FIX, FIXED_CART, ownFix, SHOP, WITH_CHECK } from '../support/shop';
import { EMPTY, flagsOf, NEW_TEST, withTests } from '../support/tested-shop';

const NOTE = { at: 'src/tax.js', old: 'exports', new: '// Percent.\nexports' };

async function proven({ files = SHOP, edits = [FIX, NOTE], allow = [CHECK], task = WITH_CHECK, ...more } = {}) {
  const fleet = await setUp({ files, allow, brain: [ownFix(edits)], ...more });
  const run = await fleet.finish(task);
  expect(run.view.status).toBe('proven');
  const write = (path, text) => writeFileSync(join(fleet.folder, path), text);
  const decide = (path, state) => {
    if (state === 'accepted') write(path, proposed(run)[path]);
    run.decide(
      run.view.proposal.files.find((file) => file.path === path).hunks.map(({ id }) => id),
      state,
    );
  };
  /** The one status that the run, its stored copy, the history and its Markdown all give. */
  const shown = async () => {
    await run.compareWithProofs();
    const { status, id, verdict, cards } = run.view;
    expect([fleet.open(id).view.status, fleet.host.history.list()[0].status, verdict ?? 'outdated']).toEqual([
      status,
      status,
      status,
    ]);
    expect(cards.filter(({ holds }) => holds).map(({ proof }) => proof.verdict)).toEqual(verdict ? [verdict] : []);
    expect(runAsMarkdown(run.view).includes('Proven')).toBe(status === 'proven');
    return status;
  };
  const again = async () => (run.recheck(), await run.idle, shown());
  return { run, write, decide, shown, again };
}

test('accepting keeps it, rejecting ends it at once, and taking the rejection back restores it', async () => {
  const { run, decide, shown } = await proven();
  decide('src/tax.js', 'accepted');
  expect(await shown()).toBe('proven');
  decide('src/cart.js', 'rejected');
  expect(run.view.status).toBe('outdated');
  expect(await shown()).toBe('outdated');
  decide('src/cart.js', 'pending');
  expect(await shown()).toBe('proven');
});

test('what the user types while hunks wait is not stored with the run', async () => {
  const { run, write, shown } = await proven();
  const typed = `${CART}// Half a thought\n`;
  write('src/cart.js', typed);
  expect(await shown()).toBe('outdated');
  expect(run.log.has(digest(typed))).toBe(false);
});

test('checking again with only a comment accepted finds the bug still there', async () => {
  const { decide, again } = await proven();
  decide('src/tax.js', 'accepted');
  decide('src/cart.js', 'rejected');
  expect(await again()).toBe('checksFail');
});

test('after checking again, a fix that is undone waits again, and one that is typed away is not proven', async () => {
  const { run, write, decide, shown, again } = await proven();
  decide('src/cart.js', 'accepted');
  decide('src/tax.js', 'rejected');
  expect(await again()).toBe('proven');

  write('src/cart.js', CART);
  expect(await shown()).toBe('outdated');
  decide('src/cart.js', 'pending');
  expect([await shown(), run.view.proposal.files[0].hunks[0].state]).toEqual(['proven', 'pending']);
});

test.for([
  ['the changed file', 'src/cart.js', CART.replace('{ total }', '{ total: () => 0 }'), CART],
  ['another file', 'check.js', SHOP['check.js'].replace('10', '11'), SHOP['check.js']],
])('it lapses while %s differs, as on another branch', async ([, path, text, original]) => {
  const { write, shown, again } = await proven();
  write(path, text);
  expect(await shown()).toBe('outdated');
  expect(await again()).toBe('checksFail');
  write(path, original);
  expect(await shown()).toBe('proven');
});

test('notes that no check can depend on leave it alone', async () => {
  const { write, shown } = await proven();
  write('NOTES.md', 'Buy milk.');
  expect(await shown()).toBe('proven');
});

test.runIf(RUNS_ALL)(
  'a fix and its test are proven again once accepted, without a cosmetic hunk and with later typing',
  async () => {
    const { run, write, decide, shown, again } = await proven({
      files: withTests(EMPTY),
      edits: [FIX, NEW_TEST, NOTE],
      allow: ['node --test'],
      unattended: true,
      task: {},
    });
    decide('src/cart.js', 'accepted');
    decide(NEW_TEST.at, 'accepted');
    decide('src/tax.js', 'rejected');
    expect([await again(), flagsOf(run)]).toEqual(['proven', []]);
    write('src/cart.js', FIXED_CART.replace('item.price * item.quantity', 'item.quantity * item.price'));
    expect([await shown(), await again()]).toEqual(['outdated', 'proven']);
  },
);
