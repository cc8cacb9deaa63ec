import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { allText, call, hang, lastText, say, together } from '../server/script';
import { eventsOf } from '../support/events';
import { proposed, setUp, until } from '../support/fleet';
import { CART, CHECK, FIX, FIXED_CART, ownFix, SHOP, WITH_CHECK } from '../support/shop';

const TAX = { at: 'src/tax.js', old: '20', new: '21' };
const tell = (run, text) => (run.say(text), run.idle);

test('what the user types during a run reaches the brain at its next turn', async () => {
  const fleet = await setUp({
    brain: [() => (run.say('Also the empty cart.'), call('read', { places: ['src/tax.js'] })), ownFix()],
  });
  const run = fleet.start();
  await run.idle;
  expect(lastText(fleet.requests()[1])).toMatch(/exports.rate[^]*The user says: Also the empty cart\./);
  expect(eventsOf(run.log, 'roundStarted')).toHaveLength(1);
});

test('what the user types during the last turn starts another round', async () => {
  const fleet = await setUp({ brain: [() => (run.say('And the tax.'), ownFix()), ownFix([TAX])] });
  const run = fleet.start();
  await run.idle;
  expect(Object.keys(proposed(run))).toEqual(['src/cart.js', 'src/tax.js']);
});

test('a follow-up takes the files afresh, keeps pending hunks, and tells the brain of the rest', async () => {
  const files = { ...SHOP, 'a.js': 'a\n', 'b.js': 'b\n' };
  const edits = [FIX, TAX, { at: 'a.js', old: 'a', new: 'A' }, { at: 'b.js', old: 'b', new: 'B' }];
  const fleet = await setUp({ files, brain: [ownFix(edits), say('Noted.')] });
  const run = await fleet.finish();
  const hunkIn = (path) => [run.view.proposal.files.find((file) => file.path === path).hunks[0].id];
  writeFileSync(join(fleet.folder, 'a.js'), 'A\n');
  run.decide(hunkIn('a.js'), 'accepted');
  run.decide(hunkIn('src/tax.js'), 'rejected');
  writeFileSync(join(fleet.folder, 'b.js'), 'mine\n');
  writeFileSync(join(fleet.folder, 'src/cart.js'), `// Mine.\n${CART}`);

  await tell(run, 'Go on.');
  expect(lastText(fleet.requests()[1])).toMatch(
    /rejected.*src\/tax\.js[^]*accepted your change to a\.js[^]*same lines.*b\.js[^]*Go on\./,
  );
  expect(proposed(run)).toEqual({ 'src/cart.js': `// Mine.\n${FIXED_CART}` });
});

test('a proof lasts through a follow-up only while it covers the same content', async () => {
  const fleet = await setUp({ allow: [CHECK], brain: [ownFix(), say('Quantities.'), say('Still quantities.')] });
  const run = await fleet.finish(WITH_CHECK);
  await tell(run, 'Why?');
  expect(run.view.verdict).toBe('proven');
  writeFileSync(join(fleet.folder, 'src/cart.js'), `// Mine.\n${CART}`);
  await tell(run, 'And now?');
  expect(run.view.verdict).toBeUndefined();
});

test('after a stop in the second of three calls, every call has a result and the run can go on', async () => {
  const read = call('read', { places: ['src/tax.js'] });
  const fleet = await setUp({
    brain: [together(read, call('ask', { question: 'Which?' }), read), ownFix()],
    answers: { brain: hang },
  });
  const run = fleet.start();
  await until(run, ({ questions }) => questions.length);
  run.stop();
  await run.idle;
  expect(run.view).toMatchObject({ status: 'stopped', questions: [] });

  await tell(run, 'The cart.');
  expect(
    fleet
      .requests()[1]
      .messages.at(-1)
      .content.map(({ type }) => type),
  ).toEqual(['tool_result', 'tool_result', 'tool_result', 'text', 'text']);
  expect(proposed(run)).toEqual({ 'src/cart.js': FIXED_CART });
});

test('a run that was stopped before its first request still starts with all the evidence', async () => {
  const fleet = await setUp({ brain: [say('I see.')] });
  const run = fleet.start({ problem: 'Pennies vanish.' });
  run.stop();
  await run.idle;
  await tell(run, 'Go on.');
  expect(allText(fleet.requests()[0])).toMatch(/Pennies vanish\.[^]*Go on\./);
});

test('a stronger brain starts from what was ruled out', async () => {
  const fleet = await setUp({
    allow: [CHECK],
    brain: [ownFix([TAX], { cause: 'The rate is old.' }), say('It is not the rate.'), ownFix()],
  });
  const first = await fleet.finish(WITH_CHECK, { brain: 'claude-sonnet-5-6' });
  const second = fleet.track(first.handOver({ brain: 'claude-fable-5-2' }));
  await second.idle;
  expect(lastText(fleet.requests('fable')[0])).toMatch(
    /got 5[^]*The rate is old\.[^]*still fails[^]*It is not the rate\./,
  );
  expect(proposed(second)).toEqual({ 'src/cart.js': FIXED_CART });
});

test('checking again calls no model, even with words left unheard by a stop', async () => {
  const fleet = await setUp({ allow: [CHECK], brain: [ownFix()] });
  const run = await fleet.finish(WITH_CHECK);
  run.say('Never mind this.');
  run.stop();
  await run.idle;
  run.recheck();
  await run.idle;
  expect([run.view.status, fleet.requests().length]).toEqual(['proven', 1]);
});
