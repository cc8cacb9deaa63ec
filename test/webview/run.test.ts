import { expect, test } from 'vitest';
import { useSidebar } from './page';
import {
  asking,
  brain,
  empty,
  ended,
  history,
  lapsed,
  proof,
  proposal,
  readers,
  spec,
  spend,
  STATES,
  unrun,
  withRun,
} from './states';

const sidebar = useSidebar();
const { open, show, tell, intents, button } = sidebar;
const said = (text) => ({ kind: 'said', text });
const mainText = () => sidebar.page.getByRole('main').innerText();
const offered = () => sidebar.page.locator('.proposal .buttons button').allInnerTexts();

test('each button sends its intent, from the keyboard', async () => {
  await open(empty);
  const answer = (answer) => ({ type: 'answer', id: 'q1', answer });
  const title = 'A 10% coupon takes 19% off';
  const cases = [
    ['obstacle', 'Open a folder', { type: 'fixObstacle' }],
    ['obstacle', 'Don’t send', { type: 'cancel' }],
    ['budget', 'Raise the budget', answer({ choice: 'yes', text: '$0.20' })],
    ['asking', 'Always in this workspace', answer({ choice: 'always', text: 'npm test -- cart' })],
    ['asking', 'Skip', answer({ choice: 'no' })],
    ['wrongKey', 'Set API Key', { type: 'aid', id: 'q1' }],
    ['wrongKey', 'Retry', answer({ choice: 'yes' })],
    ['crew', 'Stop Worker 2', { type: 'stopWorker', id: '2' }],
    ['suite', 'Skip', { type: 'skipCheck' }],
    ['proven', 'Output before', { type: 'openOutput', blob: 'blob-before', title: 'Before: npm test -- cart' }],
    ['proven', 'Output after', { type: 'openOutput', blob: 'blob-after', title: 'After: npm test -- cart' }],
    ['proven', 'Accept all', { type: 'accept', hunks: ['h1', 'h2', 'h3'] }],
    ['proven', 'Reject src/pricing.ts', { type: 'reject', hunks: ['h1', 'h2'] }],
    ['proven', 'Compare src/pricing.ts', { type: 'showDiff', path: 'src/pricing.ts' }],
    ['partial', 'Reject all', { type: 'reject', hunks: ['h2'] }],
    ['proven', 'Accept src/pricing.ts', { type: 'accept', hunks: ['h1', 'h2'] }],
    ['partial', 'Reject src/pricing.ts:40', { type: 'reject', hunks: ['h2'] }],
    ['partial', 'Line 40 No longer used.', { type: 'showHunk', id: 'h2' }],
    ['partial', 'Check again', { type: 'recheck' }],
    ['partial', 'Revert', { type: 'revert' }],
    ['partial', 'Still broken', { type: 'stillBroken' }],
    ['checksFail', 'Try a stronger brain', { type: 'strongerBrain' }],
    ['failed', 'Retry', { type: 'retry' }],
    ['stopped', 'Go on', { type: 'retry' }],
    ['elsewhere', 'Take it over', { type: 'takeOver' }],
    ['interrupted', 'Resume', { type: 'resume' }],
    ['contextFull', 'Continue in a new run', { type: 'continueAfresh' }],
    ['reported', 'Open report', { type: 'openReport', index: 0 }],
    ['history', `Export ${title}`, { type: 'exportRun', id: 'run-0' }],
    ['history', `Delete ${title}`, { type: 'deleteRun', id: 'run-0' }],
  ];
  for (const [state, name, intent] of cases) {
    await show(STATES[state]);
    await button(name).first().press('Enter');
    expect(await intents(), name).toEqual([intent]);
  }
  await sidebar.page.getByRole('button', { name: /Proven.*3 to review/ }).click();
  await show(STATES.spec);
  await sidebar.page.getByRole('link', { name: 'src/cart.ts:42' }).press('Enter');
  expect(await intents()).toEqual([
    { type: 'openRun', id: 'run-0' },
    { type: 'openPlace', place: { file: 'src/cart.ts', from: 42, to: 42 } },
  ]);
});

test('the proposal offers what fits its state, and claims no proof for a part', async () => {
  const accepted = ['accepted', 'accepted', 'accepted'];
  await open(ended({ proposal: proposal(accepted) }));
  expect(await offered()).toEqual(['Revert']);
  await show(ended({ status: 'checksPass', verdict: 'checksPass', proposal: proposal(accepted) }));
  expect(await offered()).toEqual(['Revert', 'Still broken']);
  const cards = [{ kind: 'spec', spec: spec({ behaviour: 'It looks right.', assignments: [] }) }];
  await show(ended({ proposal: proposal(accepted), cards }));
  expect(await offered()).toEqual(['Revert', 'Still broken']);
  expect(await mainText()).toContain('No crew needed');
  await show(lapsed({ proposal: proposal(['rejected', 'rejected', 'rejected']) }));
  expect(await offered()).toEqual([]);

  await show(STATES.partial);
  const text = await sidebar.page.getByRole('region', { name: 'Proposed changes' }).innerText();
  expect(text).toMatch(/^Not checked[^]*Conflict/);
  await show(lapsed({ proposal: proposal(['accepted', 'pending', 'rejected']) }));
  expect(await sidebar.page.locator('.proposal').innerText()).toContain('has changed since the checks ran');
});

test('a part that was proven by itself is shown as proven', async () => {
  await open(ended({ proposal: proposal(['accepted', 'accepted', 'rejected']) }));
  expect(await sidebar.page.locator('.proposal').innerText()).toMatch(/^Proven/);
  expect(await offered()).toEqual(['Revert']);
});

test('nothing of a lapsed proof looks like a result, even unfolded', async () => {
  await open(lapsed());
  expect(await sidebar.page.locator('body').innerText()).not.toMatch(/Proven|passes now/);
  await button('What they showed').click();
  const card = sidebar.page.getByRole('article', { name: 'Checks of earlier code' });
  expect(await card.innerText()).toContain('npm test -- cart');
  expect(await card.locator('.good').count()).toBe(0);
});

test('Check again is offered whenever it could say more', async () => {
  const without = (why, verdict = 'proven') => ({ verdict, cards: [proof(verdict, { later: [unrun('lint', why)] })] });
  const cases = {
    lapsed: [lapsed(), true],
    skipped: [ended(without('skipped')), true],
    'not allowed': [ended(without('notAllowed')), true],
    'stopped before a late check': [ended({ ...without('waiting', 'checksPass'), status: 'stopped' }), true],
    'after a follow-up': [lapsed({ status: 'answered', proposal: undefined }, { hasApplied: true }), true],
    'all ran': [ended(), false],
    'cut short by a failure': [ended({ ...without('waiting', 'checksFail'), status: 'checksFail' }), false],
    'at work': [lapsed({ status: 'running' }), false],
  };
  await open(empty);
  for (const [name, [state, isOffered]] of Object.entries(cases)) {
    await show(state);
    expect((await offered()).includes('Check again'), name).toBe(isOffered);
  }
});

test('a command that has run narrowed, and is still to run whole, is shown once', async () => {
  const first = { only: [{ file: 'test/cart.test.ts' }] };
  await open(withRun({ cards: [proof('checksPass', { first, later: [unrun('npm test -- cart', 'waiting')] })] }));
  const text = await sidebar.page.getByRole('article', { name: 'Proof' }).innerText();
  expect(text.match(/npm test -- cart/g)).toHaveLength(1);
  expect(text).toContain('Its other tests: Not run yet.');
});

test('a proof says what was seen and what was not, with what blocks it first', async () => {
  await open(STATES.checksPass);
  const card = sidebar.page.getByRole('article', { name: 'Proof' });
  expect(await card.innerText()).toMatch(
    /No check loaded[^]*packages\/storefront[^]*takes a coupon off once[^]*Old failures: 4\n[^]*only its exit status[^]*not allowed[^]*skipped[^]*could not load/,
  );
  expect(await card.innerText()).not.toContain('Ontario');
  expect(await card.locator('.codicon-warning').count()).toBe(1);
  await show(STATES.checksFail);
  expect(await card.innerText()).toMatch(/rounds half up[^]*another check failed/);
  await show(STATES.spec);
  expect(await mainText()).toMatch(/takes a coupon off once\s+test\/cart.test.ts/);
});

test('what conflicts cannot be accepted, and leaves the rest unproven', async () => {
  await open(lapsed({ proposal: proposal(['accepted', 'pending', 'accepted']) }, { conflicts: ['h2'] }));
  const panel = sidebar.page.getByRole('region', { name: 'Proposed changes' });
  expect(await panel.innerText()).toMatch(/^Not checked[^]*ask the brain/);
  expect(await panel.getByRole('button', { name: /^Accept/ }).count()).toBe(0);
});

test.for([`Error: no\r\n${'  at it\r\n'.repeat(500)}end`, `${'😀'.repeat(5000)}end`])(
  'a long pasted text is folded (%#)',
  async (text) => {
    await open(withRun({ cards: [{ kind: 'user', text, images: 0 }] }));
    expect((await mainText()).length).toBeLessThan(1000);
    await button('The rest').click();
    expect((await sidebar.page.locator('.user p').allTextContents()).join('')).toBe(text);
  },
);

test('Revert stays on offer for what an earlier round applied', async () => {
  await open(ended({ proposal: undefined }, { hasApplied: true }));
  expect(await offered()).toEqual(['Revert', 'Still broken']);
  await show(ended({}, { hasApplied: true }));
  expect(await offered()).toEqual(['Accept all', 'Reject all', 'Revert']);
});

test('a finished run keeps its root cause in sight, folds a long list of files and repeats little', async () => {
  const files = Array.from({ length: 12 }, (_, index) => ({ ...proposal().files[0], path: `src/${index}.ts` }));
  const usage = { input: 0, cacheWrite: 2310, longCacheWrite: 0, cacheRead: 0, output: 690 };
  await open(ended({ proposal: { files }, agents: [brain({ spend: spend(0.05, { usage }) })] }));
  const [cause, main] = await Promise.all(
    ['.root-cause', 'main'].map((part) => sidebar.page.locator(part).boundingBox()),
  );
  expect(cause.y).toBeGreaterThanOrEqual(main.y);
  const text = await sidebar.page.locator('body').innerText();
  expect([/Proven/g, /counts twice/g].map((words) => text.match(words).length)).toEqual([2, 1]);
  expect(text).toContain('Tokens: 2,310 cache write, 690 output');
  expect(text).not.toContain('11.ts');
  await sidebar.page.getByRole('button', { name: '24 to review' }).click();
  await button('Accept src/11.ts').waitFor();
});

test('in a short view, what is wanted of the user needs no scrolling', async () => {
  const files = Array.from({ length: 50 }, (_, index) => ({ ...proposal().files[0], path: `src/${index}.ts` }));
  const { questions } = asking({ kind: 'command', command: 'ls', purpose: 'agent', experiment: '+x\n'.repeat(99) }).run;
  await open(ended({ status: 'running', questions, proposal: { files } }));
  await sidebar.page.setViewportSize({ width: 280, height: 520 });
  for (const name of ['Accept all', 'Run', 'Skip', 'Stop']) {
    const onTop = await button(name).evaluate((button) => {
      const { x, y, width, height } = button.getBoundingClientRect();
      return button.contains(document.elementFromPoint(x + width / 2, y + height - 2));
    });
    expect(onTop, name).toBe(true);
  }
});

test('every decision is Escape, Tab and Enter away, and no fewer keys make it', async () => {
  const first = { proven: 'accept', asking: 'answer', failed: 'retry', interrupted: 'resume', obstacle: 'fixObstacle' };
  await open(empty);
  for (const [state, type] of Object.entries(first)) {
    await sidebar.page.getByRole('textbox', { name: 'Message' }).focus();
    await show(STATES[state]);
    for (const key of ['Escape', 'Enter', 'Space']) await sidebar.page.keyboard.press(key);
    expect(await intents(), state).toEqual([]);
    for (const key of ['Tab', 'Enter']) await sidebar.page.keyboard.press(key);
    expect(await intents(), state).toMatchObject([{ type }]);
  }
});

test('the focus stays in the view when its button goes, and typing always reaches the box', async () => {
  const { keyboard } = sidebar.page;
  const box = sidebar.page.getByRole('textbox', { name: 'Message' });
  await open(STATES.asking);
  await button('Run').focus();
  await keyboard.type('wait a bit');
  expect([await box.inputValue(), await intents()]).toEqual(['wait a bit', []]);

  await button('Run').focus();
  await show(STATES.thinking);
  expect(await box.evaluate((box) => box.matches(':focus'))).toBe(true);

  await show(STATES.history);
  for (const key of ['Enter', 'Escape']) await keyboard.press(key);
  expect(await intents()).toEqual([{ type: 'openRun', id: 'run-0' }, { type: 'closeHistory' }]);
});

test('a double click does not answer the next question too', async () => {
  const state = asking(...['ls', 'make clean'].map((command) => ({ kind: 'command', command, purpose: 'agent' })));
  await open(state);
  await button('Run').click();
  await show(withRun({ questions: state.run.questions.slice(1) }));
  await button('Run').dispatchEvent('click', { detail: 2 });
  expect(await intents()).toEqual([{ type: 'answer', id: 'q1', answer: { choice: 'yes', text: 'ls' } }]);
});

test('a crew is confirmed in the editor’s dialog, not in the page', async () => {
  await open(asking({ kind: 'crew', earlier: 0, workers: [] }));
  const question = sidebar.page.getByRole('region', { name: 'Question' });
  expect(await question.getByRole('button').allInnerTexts()).toEqual(['Review the crew…', 'Stop']);
});

test('a cost that is too small to show is not also a lower bound', async () => {
  await open(withRun({ status: 'stopped', agents: [brain({ spend: spend(0.0004, { atLeast: true }) })] }));
  expect(await mainText()).toContain('at least $0');
  expect(await mainText()).not.toContain('<$');
});

test('each row of a large crew says what its worker is doing', async () => {
  await open(STATES.reading);
  const gists = await sidebar.page.locator('.worker p.gist').allInnerTexts();
  expect(gists).toHaveLength(await sidebar.page.locator('.worker').count());
  for (const gist of gists) expect(gist).toContain(STATES.reading.run.agents[1].task.slice(0, 20));
});

test.for([
  ['replaced', 'Replaced'],
  ['declined', 'Declined'],
])('a brief that was %s says so, and is folded away', async ([setAside, mark]) => {
  await open(withRun({ cards: [{ ...STATES.brief.run.cards.at(-1), setAside }] }));
  expect(await mainText()).toContain(mark);
  expect(await mainText()).not.toContain('Stream the rows');
});

test('an unknown price never reads as $0', async () => {
  await open(STATES.contextFull);
  const text = await sidebar.page.locator('body').innerText();
  expect(text).toContain('price unknown');
  expect(text).not.toContain('$0');
});

test('a model’s text stays text, except for links to lines of the project', async () => {
  const addresses = [
    'command:workbench.action.terminal.new',
    'javascript:alert(1)#L1',
    'https://example.test/a#L1',
    '//example.test/a#L1',
    '/etc/passwd#L1',
    'a/../../secret#L1',
    'file:///etc/passwd#L1',
    '100%#L0x',
  ];
  const text = [
    '<img src=x onerror="alert(1)"><script>alert(1)</script><a href="command:x">raw</a>',
    '![tracker](https://example.test/pixel.png) www.example.test',
    ...addresses.map((address) => `[click](${address})`),
    '[here](docs/%E8%AF%B4%E6%98%8E%20a.md#L12-L14)',
  ].join('\n\n');
  await open(withRun({ cards: [said(text)] }));
  expect(await sidebar.page.locator('main :is(img, script, iframe)').count()).toBe(0);
  for (const shown of ['<script>alert(1)</script>', 'tracker', ...addresses]) expect(await mainText()).toContain(shown);
  await sidebar.page.getByRole('link').click();
  expect(await intents()).toEqual([{ type: 'openPlace', place: { file: 'docs/说明 a.md', from: 12, to: 14 } }]);
});

test('the view follows new content until the user scrolls up', async () => {
  const lines = (count) => withRun({ cards: Array.from({ length: count }, (_, index) => said(`Line ${index}`)) });
  const main = () => sidebar.page.getByRole('main');
  const below = () => main().evaluate((box) => Math.round(box.scrollHeight - box.scrollTop - box.clientHeight));
  const scroll = (top) =>
    main().evaluate(
      (box, top) => new Promise((done) => (box.addEventListener('scroll', () => done()), (box.scrollTop = top))),
      top,
    );

  await open(lines(40));
  await show(lines(45));
  expect(await below()).toBe(0);
  await scroll(100);
  const firstInView = () => sidebar.page.evaluate(() => document.elementFromPoint(30, 200).textContent.slice(0, 9));
  const reading = await firstInView();
  await show(lines(90));
  expect(await firstInView()).toBe(reading);
  await scroll(1e6);
  await show(lines(95));
  expect(await below()).toBe(0);

  await scroll(100);
  await tell({ type: 'sent' }, { type: 'state', state: lines(96) });
  expect(await below()).toBe(0);
});

test('streaming and typing do not read the cards again', async () => {
  await open(empty);
  await sidebar.page.evaluate(
    (state) => {
      const { cards } = state.run;
      window.reads = 0;
      Object.defineProperty(state.run, 'cards', { get: () => (window.reads++, cards) });
      window.dispatchEvent(new MessageEvent('message', { data: { type: 'state', state } }));
    },
    withRun({ agents: [brain({ thinking: true })] }),
  );
  await tell();
  const reads = await sidebar.page.evaluate(() => window.reads);
  await tell({ type: 'live', live: { writing: { brain: 'So far' } } });
  await sidebar.page.getByRole('textbox').pressSequentially('also');
  expect(await mainText()).toContain('So far');
  expect(reads).toBeGreaterThan(0);
  expect(await sidebar.page.evaluate(() => window.reads)).toBe(reads);
});

test('the document stays small on a huge run and a long history', async () => {
  const elements = () => sidebar.page.locator('*').count();
  const { agents, crew } = readers(1000);
  const cards = [...Array.from({ length: 299 }, (_, index) => said(`Step **${index}**`)), crew];
  const files = Array.from({ length: 1000 }, (_, index) => ({ ...proposal().files[0], path: `src/${index}.ts` }));
  await open(withRun({ agents, cards, proposal: { files } }));
  await tell(...Array.from({ length: 20_000 }, (_, n) => ({ type: 'live', live: { writing: { 4: `word ${n}` } } })));
  expect(await elements()).toBeLessThan(1500);
  await button('Stop').click();
  expect(await intents()).toEqual([{ type: 'stop' }]);

  await show({ ...empty, history: history(1000) });
  expect(await elements()).toBeLessThan(1500);
  await button('Show 100 more').click();
  expect(await sidebar.page.locator('.history li').count()).toBe(200);
});
