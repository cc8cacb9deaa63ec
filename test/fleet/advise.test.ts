import { expect, test } from 'vitest';
import { briefingAsMarkdown } from '../../src/wording/markdown';
import { allText, call, hang, lastText, say } from '../server/script';
import { lastEvent } from '../support/events';
import { proofOf, proposed, setUp, until } from '../support/fleet';
import { assignment, CHECK, edit, FIX, FIXED_CART, WITH_CHECK } from '../support/shop';

const TASK = { mode: 'advise', problem: 'Add CSV export.' };
const DESIGN = {
  decisions: ['One row for each item.'],
  modules: ['src/csv.js writes rows.'],
  contracts: ['toCsv(items): string'],
  flow: 'items → rows → text',
  constraints: ['No new dependency.'],
  frozen: ['src/tax.*'],
};
const CSV = { at: 'src/csv.js', new: 'exports.toCsv = String;\n' };
const brief = (fields = {}) =>
  call('brief', {
    ...DESIGN,
    assignments: [assignment('Write the exporter.', 'src/csv.js'), assignment('Count quantities.')],
    ...fields,
  });
const verdicts = call('review', {
  note: 'Consistent.',
  verdicts: [{ holds: true }, { holds: true, note: 'None added.' }],
});
const workers = { 'Write the exporter': [edit([CSV], 'Exporter written.')], 'Count quantities': [edit()] };

test('workers build in order from the brief, and the review judges each decision and constraint', async () => {
  const fleet = await setUp({
    allow: [CHECK],
    brain: [brief(), call('review', { note: 'Fine.', verdicts: [] }), verdicts],
    workers,
  });
  const run = await fleet.finish({ ...TASK, ...WITH_CHECK });

  const second = lastText(fleet.requests('haiku')[1]);
  for (const words of [Object.values(DESIGN), 'Worker 1 has finished before you: Exporter written.'].flat(2))
    expect(second).toContain(words);
  expect(lastText(fleet.requests('fable')[2])).toContain('Give 2 verdicts');
  expect(lastEvent(run.log, 'review').review.verdicts).toMatchObject([
    { item: DESIGN.decisions[0] },
    { item: DESIGN.constraints[0], holds: true },
  ]);
  expect(proofOf(run)).toMatchObject({
    checks: [{ verdict: 'proven' }],
    flags: [{ kind: 'notLoaded', subject: CSV.at }],
  });
  expect(proposed(run)).toEqual({ 'src/cart.js': FIXED_CART, 'src/csv.js': CSV.new });
});

test('the user can have the brief amended before any worker exists', async () => {
  const replies = [{ choice: 'yes', text: 'Use semicolons.' }, 'no'];
  const fleet = await setUp({
    brain: [brief(), brief({ decisions: ['Semicolons between cells.'] }), verdicts],
    workers,
    answers: { amend: () => replies.shift() },
  });
  const run = await fleet.finish(TASK);
  expect(lastText(fleet.requests()[1])).toContain('Use semicolons.');
  expect(lastText(fleet.requests('haiku')[0])).toContain('Semicolons between cells.');
  expect(run.view.agents).toHaveLength(3);
});

test.for([{ old: '20', new: '0' }, { new: null }, { moveTo: 'src/vat.js' }])(
  'a frozen file cannot be changed by %j',
  async (change) => {
    const fleet = await setUp({
      brain: [brief(), verdicts],
      workers: { ...workers, 'Count quantities': [edit([FIX, { at: 'src/tax.js', ...change }]), edit()] },
    });
    const run = await fleet.finish(TASK);
    expect(lastText(fleet.requests('haiku')[2])).toContain('src/tax.js must not change');
    expect(Object.keys(proposed(run))).toEqual(['src/csv.js', 'src/cart.js']);
  },
);

test('a ruling resumes the same worker, and reaches later workers and the briefing', async () => {
  const ruling = 'Quote every cell.';
  const fleet = await setUp({
    brain: [brief(), brief(), say(ruling), verdicts],
    workers: { ...workers, 'Write the exporter': [call('ask', { question: 'How are commas escaped?' }), edit([CSV])] },
  });
  const run = await fleet.finish(TASK);
  const [, resumed, later] = fleet.requests('haiku');
  expect(lastText(fleet.requests('fable')[2])).toContain('You cannot use "brief" now');
  expect(allText(resumed)).toMatch(/Write the exporter[^]*How are commas[^]*Quote every cell/);
  expect(lastText(later)).toContain(ruling);
  expect(briefingAsMarkdown(run.view)).toContain(ruling);
  expect(run.view.cards.filter(({ text }) => text === ruling)).toMatchObject([{ kind: 'ruling' }]);
});

test('a cycle is sent back to the brain', async () => {
  const assignments = [assignment('A', 'a', { after: [2] }), assignment('B', 'b', { after: [1] })];
  const fleet = await setUp({ brain: [brief({ assignments }), say('Sorry.')] });
  await fleet.finish(TASK);
  expect(lastText(fleet.requests()[1])).toContain('cycle');
});

test('R2: the brain goes alone only if the user agrees, and the answer can be remembered', async () => {
  const alone = call('brief', { edits: [{ ...FIX, why: 'It is one line.' }] });
  const replies = ['no', 'always'];
  const fleet = await setUp({
    brain: [alone, say('Very well.'), alone, alone],
    answers: { alone: () => replies.shift() },
  });
  expect(proposed(await fleet.finish(TASK))).toEqual({});
  expect(proposed(await fleet.finish(TASK))).toEqual({ 'src/cart.js': FIXED_CART });
  expect(proposed(await fleet.finish(TASK))).toEqual({ 'src/cart.js': FIXED_CART });
  expect(fleet.asked).toEqual(Array(2).fill({ kind: 'alone', why: 'It is one line.' }));
});

test('R6: the lowest tier is not given architecture unasked', async () => {
  const fleet = await setUp({ answers: { strongerBrain: 'yes' } });
  const run = await fleet.finish(TASK, { brain: 'claude-haiku-5-5' });
  expect([run.successor, fleet.requests()]).toEqual([{ mode: 'advise', brain: 'claude-fable-5-2' }, []]);
});

test('an amendment counts even with "Build it", and the brain gives only what changes', async () => {
  const fleet = await setUp({
    brain: [brief(), call('brief', { decisions: ['Semicolons between cells.'] }), verdicts],
    workers,
    answers: { amend: { choice: 'no', text: 'Use semicolons.' } },
  });
  const run = await fleet.finish(TASK);
  expect(lastText(fleet.requests()[1])).toContain('Use semicolons.');
  expect(lastText(fleet.requests('haiku')[0])).toMatch(/Semicolons between cells[^]*Write the exporter/);
  expect(fleet.asked.filter(({ kind }) => kind === 'amend')).toHaveLength(1);
  expect(run.view.cards.flatMap((card) => (card.kind === 'brief' ? [card.setAside] : []))).toEqual([
    'replaced',
    undefined,
  ]);
});

test('words that only approve pay for no other brief', async () => {
  const amend = { choice: 'yes', text: 'Looks good, go ahead' };
  const fleet = await setUp({ brain: [brief(), verdicts], workers, answers: { amend } });
  expect(Object.keys(proposed(await fleet.finish(TASK)))).toHaveLength(2);
});

test('a stop keeps finished work, takes back what is half made, and the brain hears of both', async () => {
  const fleet = await setUp({
    brain: [brief(), say('Only the exporter.')],
    workers: { ...workers, 'Count quantities': [call('edit', { edits: [FIX] }), hang] },
  });
  const run = fleet.start(TASK);
  await until(run, ({ agents }) => agents[2]?.spend.requests === 1 && agents[2].thinking);
  run.stop();
  await run.idle;
  expect(proposed(run)).toEqual({ 'src/csv.js': CSV.new });
  run.say('What is done?');
  await run.idle;
  expect(lastText(fleet.requests('fable')[1])).toMatch(
    /The user stopped it[^]*Exporter written[^]*Worker 2 did not finish.*taken back.*Count quantities/,
  );
  expect(proposed(run)).toEqual({ 'src/csv.js': CSV.new });
});

/** A run that the user has stopped when asked about its brief, opened again. The next time, they say "Build it". */
async function stoppedAtBrief(brain) {
  const replies = [new Promise(() => {}), 'no'];
  const fleet = await setUp({ brain, workers, answers: { amend: () => replies.shift() } });
  const first = fleet.start(TASK);
  await until(first, ({ questions }) => questions.length > 0);
  first.stop();
  await first.idle;
  return { fleet, run: fleet.open(first.view.id) };
}

test.for([
  ['the button', (run) => run.retry()],
  ['words', (run) => run.say('Go on')],
])('going on by %s after a stop at the brief pays for no other brief', async ([, goOn]) => {
  const { fleet, run } = await stoppedAtBrief([brief(), verdicts, say('Both are.')]);
  goOn(run);
  await run.idle;
  expect([Object.keys(proposed(run)).length, fleet.requests('fable').length]).toEqual([2, 2]);
  expect(run.view.cards.filter(({ kind }) => kind === 'brief')).toHaveLength(1);
  run.say('What is done?');
  await run.idle;
  expect(allText(fleet.requests('fable')[2])).not.toMatch(/stopped/i);
});

test('other words after a stop at the brief go to the brain, and no worker starts', async () => {
  const { fleet, run } = await stoppedAtBrief([brief(), say('Then nothing.')]);
  run.say('Never mind the export.');
  await run.idle;
  expect(lastText(fleet.requests()[1])).toMatch(/The user stopped it[^]*Never mind/);
  expect(run.view.agents).toHaveLength(1);
});
