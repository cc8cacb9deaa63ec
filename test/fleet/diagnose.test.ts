import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sh } from '../project/shell';
import { prefixTokens } from '../server';
import { allText, call, lastText, say, together } from '../server/script';
import { eventsOf, lastEvent } from '../support/events';
import { proofOf, proposed, setUp, snapshot } from '../support/fleet';
import { tempFolder } from '../support/folders';
import {
  accept,
  assignment,
  CART,
  CHECK,
  delegated,
  edit,
  FIX,
  FIXED_CART,
  ownFix,
  SHOP,
  WITH_CHECK,
} from '../support/shop';

test('a small fix is proven with no crew and no further request, and the project is untouched', async () => {
  const fleet = await setUp({ allow: [CHECK], brain: [call('read', { places: ['src/cart.js#total'] }), ownFix()] });
  const before = snapshot(fleet.folder);
  const run = await fleet.finish(WITH_CHECK);

  expect(run.view.status).toBe('proven');
  expect(proposed(run)).toEqual({ 'src/cart.js': FIXED_CART });
  expect(run.view.verdict).toBe('proven');
  expect(run.view.proposal).toMatchObject({
    files: [{ hunks: [{ line: 2, why: 'Count every unit.' }] }],
  });
  expect(proofOf(run).checks).toMatchObject([
    { command: CHECK, before: { runs: 3, failures: 3 }, after: { runs: 3, failures: 0 } },
  ]);
  expect(run.view.agents).toHaveLength(1);
  expect(lastEvent(run.log, 'spec').spec.edits).toMatchObject([{ place: { file: 'src/cart.js', from: 2 } }]);
  const [first, second] = fleet.requests();
  expect(lastText(first)).toContain('expected 10, got 5');
  expect(lastText(second)).toContain('1 function total(items) {\n  return items.reduce');
  expect(fleet.requests()).toHaveLength(2);
  expect(snapshot(fleet.folder)).toEqual(before);
});

test('a worker carries out the spec, and the brain reviews its diff', async () => {
  const fleet = await setUp({ allow: [CHECK], brain: [delegated(), accept()], workers: { Multiply: [edit()] } });
  const run = await fleet.finish(WITH_CHECK);

  expect(run.view.status).toBe('proven');
  expect(proposed(run)).toEqual({ 'src/cart.js': FIXED_CART });
  expect(run.view.agents[1]).toMatchObject({
    model: { id: 'claude-haiku-5-5' },
    state: 'done',
    files: ['src/cart.js'],
  });
  expect(lastText(fleet.requests().at(-1))).toContain(
    '+  return items.reduce((sum, item) => sum + item.price * item.quantity, 0);',
  );
});

test.for(['fix', 'advise', 'orchestrate'])('the prefix of %s is at most 1,200 tokens', async (mode) => {
  const fleet = await setUp({ brain: [say('Nothing is wrong.')] });
  await fleet.finish({ mode });
  expect(prefixTokens(fleet.requests()[0])).toBeLessThanOrEqual(1200);
});

test('the brain can ask the user, and gets the answer verbatim', async () => {
  const fleet = await setUp({
    brain: [call('ask', { question: 'Which page?' }), say('That page is right.')],
    answers: { brain: { choice: 'yes', text: '结账页面' } },
  });
  await fleet.finish();
  expect(fleet.asked).toEqual([{ kind: 'brain', text: 'Which page?' }]);
  expect(lastText(fleet.requests()[1])).toBe('结账页面');
});

test('a guess, or a chain that is tied to no real place, is sent back', async () => {
  const fleet = await setUp({
    brain: [
      ownFix(undefined, { cause: 'It is probably the quantities.' }),
      ownFix(undefined, { chain: ['the prices are added once'] }),
      ownFix(undefined, { chain: ['src/cart.js:200 adds each price once'] }),
      say('I cannot tell.'),
    ],
  });
  const run = await fleet.finish();
  const told = fleet.requests().slice(1).map(lastText);
  expect(told).toEqual([
    expect.stringContaining('guess'),
    expect.stringContaining('file:line'),
    expect.stringContaining('does not exist'),
  ]);
  expect(run.view).toMatchObject({ status: 'answered' });
  expect(proposed(run)).toEqual({});
});

test('a first spec needs its cause, and later ones keep it, even from one that was refused', async () => {
  const bare = call('spec', { edits: [{ ...FIX, why: 'Count every unit.' }] });
  const refused = ownFix([{ ...FIX, old: 'absent' }]);
  const useless = call('spec', { edits: [{ at: 'src/cart.js:1+', new: '  // In cents.', why: 'Say so.' }] });
  const look = call('read', { places: ['src/cart.js'] });
  const fleet = await setUp({ allow: [CHECK], brain: [together(look, bare), refused, useless, bare] });
  const { view, log } = await fleet.finish(WITH_CHECK);
  expect(lastText(fleet.requests()[1])).toContain('Give the cause and its chain.');
  expect(view.status).toBe('proven');
  const [first, second] = eventsOf(log, 'spec').map(({ spec }) => spec);
  expect(first.edits[0].place).toEqual({ file: 'src/cart.js', from: 1 });
  expect(second).toMatchObject({ cause: 'The total ignores quantities.', chain: first.chain });
});

test('a name in the code is no guess', async () => {
  const fleet = await setUp({
    brain: [ownFix(undefined, { cause: '`maybe` gets Maybe.of(price) with no quantity.' })],
  });
  expect(proposed(await fleet.finish())).toEqual({ 'src/cart.js': FIXED_CART });
});

test('a place with no path is in the file named before it', async () => {
  const edits = [
    { at: 'src/tax.js:1', new: 'exports.rate = 21;' },
    { at: 'src/cart.js:1', old: 'items', new: 'items = []' },
    { ...FIX, at: ':2' },
  ];
  const fleet = await setUp({
    brain: [
      call('read', { places: ['src/tax.js:1', 'src/cart.js:5', '#total'] }),
      ownFix(edits, { chain: ['src/cart.js:2 adds each price once', ':5 hands that out'] }),
    ],
  });
  const run = await fleet.finish();
  expect(lastText(fleet.requests()[1])).toContain('src/cart.js\n1 function total');
  expect(lastEvent(run.log, 'spec').spec.chain[1]).toMatchObject({ place: { file: 'src/cart.js', from: 5 } });
  expect(proposed(run)).toEqual({
    'src/tax.js': 'exports.rate = 21;\n',
    'src/cart.js': FIXED_CART.replace('items', 'items = []'),
  });
});

test('after a call has failed, the same reply can still read but not deliver', async () => {
  const calls = together(call('search', { pattern: '' }), call('read', { places: ['src/tax.js'] }), ownFix());
  const fleet = await setUp({ brain: [calls, say('I cannot tell.')] });
  const run = await fleet.finish();
  expect(eventsOf(run.log, 'called').map(({ failed }) => failed)).toEqual([true, false, true]);
  expect(proposed(run)).toEqual({});
});

test("Fleet proposes the project's test command, and runs it as the user edited it", async () => {
  const fleet = await setUp({
    files: { ...SHOP, 'package.json': '{"scripts":{"test":"node --test"}}' },
    brain: [ownFix()],
    answers: { command: ({ purpose }) => (purpose === 'reproduce' ? { choice: 'always', text: CHECK } : 'no') },
  });
  const run = await fleet.finish({ problem: 'The tests fail.' });
  expect(fleet.asked).toMatchObject([{ command: 'npm test', purpose: 'reproduce' }]);
  expect(new Set(eventsOf(run.log, 'commandStarted').map(({ command }) => command))).toEqual(new Set([CHECK]));
  expect(fleet.host.permissions().commands).toEqual([{ command: CHECK, anySelector: false }]);
  expect(run.view.status).toBe('proven');
});

test('whoever edits a file gets the root and the nearest instructions, whole and once', async () => {
  const files = {
    ...SHOP,
    'AGENTS.md': 'Use single quotes.',
    'CLAUDE.md': 'Use single quotes.',
    'src/CLAUDE.md': 'Prices are in cents.',
  };
  const fleet = await setUp({
    files: { ...files, 'docs/AGENTS.md': 'Write briefly.' },
    brain: [
      ownFix(),
      ownFix([{ at: 'src/tax.js', old: '20', new: '21' }], { assignments: [assignment('Multiply.')] }),
      accept(),
    ],
    workers: { Multiply: [edit()] },
  });
  await fleet.finish({ problem: 'Something is off.' });
  expect(lastText(fleet.requests()[1])).toContain('Nothing was changed');
  for (const request of [fleet.requests('fable').at(-1), fleet.requests('haiku')[0]]) {
    expect(allText(request).match(/single quotes|in cents|briefly/g)).toEqual(['single quotes', 'in cents']);
  }
});

test('with two roots, edits and checks happen in the one that the trace names', async () => {
  const roots = ['one', 'two'].map((name) => ({ name, folder: tempFolder(SHOP) }));
  const fleet = await setUp({
    roots,
    allow: [CHECK],
    brain: [
      ownFix([{ ...FIX, at: 'two/src/cart.js' }], {
        chain: ['two/src/cart.js:2 adds once'],
        checks: [{ command: CHECK, failsWith: 'got 5' }],
      }),
    ],
  });
  const run = await fleet.finish({ trace: `Error: wrong\n    at total (${roots[1].folder}/src/cart.js:2:16)` });
  expect(lastEvent(run.log, 'evidence').evidence.origin).toEqual({ file: 'two/src/cart.js', line: 2 });
  expect(proofOf(run)).toMatchObject({ verdict: 'proven', checks: [{ cwd: 'two' }] });
  expect(proposed(run)).toEqual({ 'two/src/cart.js': FIXED_CART });
});

test('unsaved typing is what the brain reads and what the checks run', async () => {
  const folder = tempFolder({ ...SHOP, 'src/cart.js': FIXED_CART });
  const unsaved = async () => new Map([[join(folder, 'src/cart.js'), Buffer.from(`// typed\n${CART}`)]]);
  const fleet = await setUp({
    folder,
    buffers: { unsaved, encodingOf: async () => 'utf8' },
    allow: [CHECK],
    brain: [call('search', { pattern: 'typed|quantity,' }), ownFix()],
  });
  const run = await fleet.finish(WITH_CHECK);
  expect(lastText(fleet.requests()[1])).toBe('src/cart.js\n1 // typed');
  expect(run.view.status).toBe('proven');
  expect(proposed(run)).toEqual({ 'src/cart.js': `// typed\n${FIXED_CART}` });
});

test("the brain is told the editor's language, which a trace alone does not show", async () => {
  const fleet = await setUp({ brain: [say('没有问题。')] });
  fleet.host.language = 'zh-cn';
  await fleet.finish({ problem: '', trace: 'Error: wrong' });
  expect(lastText(fleet.requests()[0])).toContain('language zh-cn');
});

test.for([
  ['`node check.js` throws, see `./src/cart.js`', [CHECK]],
  ['`./src/cart.js` and `total(items)` are wrong', []],
])('a command that the user quotes is the one proposed: %s', async ([problem, commands]) => {
  const fleet = await setUp({ brain: [say('Seen.')] });
  await fleet.finish({ problem });
  expect(fleet.asked.map(({ command }) => command)).toEqual(commands);
});

test('a line that a search showed can be edited by its number, unless the user has moved it since', async () => {
  const search = call('search', { pattern: 'rate =' });
  const byLine = ownFix([{ at: 'src/tax.js:1', new: 'exports.rate = 21;' }]);
  const typing = () => (writeFileSync(join(fleet.folder, 'src/tax.js'), '// Mine.\nexports.rate = 20;\n'), byLine);
  const fleet = await setUp({ brain: [search, byLine, search, typing, say('Very well.')] });
  expect(proposed(await fleet.finish({ problem: 'Off.' }))).toEqual({ 'src/tax.js': 'exports.rate = 21;\n' });
  expect(proposed(await fleet.finish({ problem: 'Off.' }))).toEqual({});
});

test('a function asked for in the wrong folder is shown from the one file of that name', async () => {
  const fleet = await setUp({ brain: [call('read', { places: ['lib/cart.js#total', 'lib/tax.ts:1'] }), say('Seen.')] });
  await fleet.finish();
  expect(lastText(fleet.requests()[1])).toMatch(
    /^lib\/cart\.js does not exist\.\nsrc\/cart\.js\n1 function total[^]*does not exist\. There is: src\/tax\.js$/,
  );
});

test('a link may name its place anywhere, and words with none go on from the link before', async () => {
  const fleet = await setUp({
    brain: [ownFix(undefined, { chain: ['In src/cart.js:2 each price is added once', 'so the total is low'] })],
  });
  expect(lastEvent((await fleet.finish()).log, 'spec').spec.chain).toEqual([
    {
      place: { file: 'src/cart.js', from: 2, to: 2 },
      text: 'In src/cart.js:2 each price is added once; so the total is low',
    },
  ]);
});

test('a file that git tracks is a suspect, is searched and can be proven, though an ignore rule matches it', async () => {
  const folder = tempFolder({ ...SHOP, '.gitignore': 'cart.js\n' });
  sh(folder, 'git init -q && git add --force .');
  const brain = [call('search', { pattern: 'reduce', in: 'src' }), ownFix()];
  const fleet = await setUp({ folder, allow: [CHECK], brain });
  const run = await fleet.finish(WITH_CHECK);
  expect(run.log.state.evidence.evidence.text).toContain('src/cart.js');
  expect(lastText(fleet.requests()[1])).toMatch(/^src\/cart\.js\n2 [^\n]*$/);
  expect(run.view.status).toBe('proven');
});
