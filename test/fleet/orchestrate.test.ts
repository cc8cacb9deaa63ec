import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { runAsMarkdown } from '../../src/wording/markdown';
import { wordQuestion } from '../../src/wording/questions';
import { MODELS } from '../server';
import { allText, call, hang, lastText, say } from '../server/script';
import { eventsOf, lastEvent } from '../support/events';
import { setUp, snapshot, until } from '../support/fleet';
import { BREACH, findBreaches, library, pdf, plan, reading } from '../support/library';

const TASK = { mode: 'orchestrate', problem: 'Which documents contradict the retention policy?' };
const reportOf = (run) => lastEvent(run.log, 'report').report.text;
const toldAfterWave = (fleet) => lastText(fleet.requests('fable').at(-1));

test('a large job is read in waves of twelve, one request each, and every finding gets its line', async () => {
  let [working, most] = [0, 0];
  const worker = async (request) => {
    most = Math.max(most, ++working);
    await new Promise((resolve) => setTimeout(resolve, 50));
    working--;
    return findBreaches(request);
  };
  const brain = [plan(), say('Too long: [docs/team 0/0.md:3], not [docs/none.md:1] or `[code:1]`.')];
  const fleet = await setUp({ files: library(100, 40), answer: reading(brain, worker), answers: { crew: 'yes' } });
  const before = snapshot(fleet.folder);
  const run = await fleet.finish(TASK);

  expect(lastText(fleet.requests()[0])).not.toContain('ordinary procedure');
  expect(fleet.asked).toMatchObject([{ kind: 'crew', workers: { length: 25 } }]);
  expect(fleet.requests('haiku')).toHaveLength(25);
  expect(most).toBeLessThanOrEqual(12);
  expect(
    toldAfterWave(fleet).match(/\[docs\/team \d\/\d*0\.md:3\] "Logs are kept for nine years\." Too long\./g),
  ).toHaveLength(10);
  expect([run.view.status, run.view.proposal]).toEqual(['reported', undefined]);
  expect(reportOf(run)).toContain(
    '[docs/team 0/0.md:3](docs/team%200/0.md#L3), not `docs/none.md:1` (no such place) or `[code:1]`',
  );
  expect(reportOf(run)).toContain('Read: 100. Skipped: 0. Failed: 0.');
  expect(snapshot(fleet.folder)).toEqual(before);

  // R14: the background is written to the cache once, and no request reaches the dearer price band.
  const usages = fleet.server.exchanges
    .filter(({ request }) => request.model.includes('haiku'))
    .map(({ usage }) => usage);
  expect(usages.filter((usage) => usage.cache_creation_input_tokens)).toHaveLength(1);
  expect(usages.filter((usage) => usage.cache_read_input_tokens)).toHaveLength(24);
  expect(Math.max(...usages.map((usage) => usage.input_tokens))).toBeLessThan(98_000);
});

test('R17: a small crew answers in plain words, and a quotation that is not there is marked', async () => {
  const answer = `Two things.\n1. \`docs/team 0/0.md\`: "Logs are\u00a0kept  for nine years." It says "nine".\n- docs/team 1/1.md: "kept for ever" Invented.`;
  const fleet = await setUp({ files: library(2, 1), answer: reading([plan(), say('Done.')], () => say(answer)) });
  const run = await fleet.finish(TASK);
  expect(fleet.asked).toEqual([]);
  expect(fleet.requests('haiku')[0].tools.map(({ name }) => name)).toEqual(['read', 'search']);
  expect(toldAfterWave(fleet)).toMatch(
    /Two things\.\n\[docs\/team 0\/0\.md:3\] "Logs.*It says .*"nine"\.\n\[quotation not found\] docs\/team 1\/1\.md "kept for ever"/,
  );
  expect(reportOf(run)).toContain('were marked so for the brain: 1');
});

test('a pasted text reaches the brain without its colour codes, and a huge one by its ends', async () => {
  const fleet = await setUp({ files: library(2, 1), brain: [say('Nothing to read.')] });
  await fleet.finish({ ...TASK, trace: `\x1b[31mfirst\x1b[0m\n${'a line of a log\n'.repeat(300_000)}last` });
  const told = lastText(fleet.requests()[0]);
  expect(told).toMatch(/\nfirst\n[^]*\nlast\n/);
  expect(told.length).toBeLessThan(210_000);
});

test('two questions about the same files have them read once', async () => {
  const parts = ['Who keeps logs?', 'For how long?'].map((question) => ({
    read: ['docs'],
    question,
    form: 'A line.',
    tier: 'mechanical',
  }));
  const brain = [call('plan', { parts }), say('Done.')];
  const fleet = await setUp({ files: library(2, 1), answer: reading(brain, () => say('None.')) });
  await fleet.finish(TASK);
  expect(fleet.requests('haiku').map(lastText)).toEqual([
    expect.stringContaining('(1) Who keeps logs?\n(2) For how long?'),
  ]);
});

test('workers cannot change or run anything', async () => {
  const attempts = [
    call('edit', { edits: [{ at: 'x', new: 'x' }] }),
    call('run', { command: 'touch x' }),
    say('None.'),
  ];
  const fleet = await setUp({ files: library(2, 1), answer: reading([plan(), say('Done.')], () => attempts.shift()) });
  const run = await fleet.finish(TASK);
  expect(eventsOf(run.log, 'called').filter(({ agent, failed }) => agent === '1' && failed)).toHaveLength(2);
  expect([run.view.proposal, fleet.asked]).toEqual([undefined, []]);
});

test('every file is accounted for: read, skipped and why, failed after a retry, or left out', async () => {
  const files = {
    'docs/a.pdf': pdf('Nothing here.', BREACH),
    'docs/broken.pdf': 'not a PDF',
    'docs/logo.png': Buffer.of(137, 0, 0),
    'docs/empty.md': '',
    'docs/.env': 'KEY=hidden-value',
    'hard/b.md': 'Unanswerable.',
    'other/c.md': 'Unplanned.',
  };
  const parts = [plan().calls[0].input.parts[0], plan(['hard']).calls[0].input.parts[0]];
  const brain = [call('plan', { parts }), call('read', { places: ['docs/a.pdf:3-4'] }), say('See [docs/a.pdf:4].')];
  const worker = (request) =>
    allText(request).includes('Unanswerable') ? { text: 'No.', stopReason: 'refusal' } : findBreaches(request);
  const fleet = await setUp({ files, answer: reading(brain, worker), answers: { retry: 'skip' } });
  const report = reportOf(await fleet.finish(TASK));

  expect(lastText(fleet.requests('fable')[1])).toMatch(/\[docs\/a\.pdf:4\][^]*1 FAILED and were not read: hard\/b\.md/);
  expect(lastText(fleet.requests('fable')[2])).toContain(`4 ${BREACH}`);
  expect(fleet.requests('haiku')).toHaveLength(3);
  expect(JSON.stringify(fleet.requests())).not.toContain('hidden-value');
  expect(report).toContain('[docs/a.pdf, page 2](docs/a.pdf)');
  expect(report).toContain('Read: 1. Skipped: 4. Failed: 1. Left out of the plan: 1.');
  for (const line of [
    '`docs/logo.png`: it is binary',
    '`docs/empty.md`: it is empty',
    '`docs/.env`: it may hold secrets',
    '`hard/b.md`: The model declined',
    'other/c.md',
  ]) {
    expect(report).toContain(line);
  }
});

test('one file larger than a share is cut, and a finding in its last piece has the right line', async () => {
  const files = { 'docs/log.txt': `${'一条普通的记录，没有什么特别。\r\n'.repeat(20_000)}${BREACH}\r\n` };
  const fleet = await setUp({ files, answer: reading([plan(), say('Done.')]) });
  await fleet.finish(TASK);
  expect(fleet.requests('haiku').length).toBeGreaterThan(3);
  expect(toldAfterWave(fleet)).toContain('[docs/log.txt:20001]');
  expect(Math.max(...fleet.server.exchanges.map(({ usage }) => usage.input_tokens))).toBeLessThan(100_000);
});

test('a pattern that matches nothing, or only what the user left out, goes back to the brain', async () => {
  const files = { ...library(2, 1), 'other/c.md': 'Elsewhere.' };
  const fleet = await setUp({ files, answer: reading([plan(['docs/**/*.txt']), plan(['other']), say('Nothing.')]) });
  await fleet.finish({ ...TASK, paths: ['./docs/'] });
  expect(lastText(fleet.requests()[0])).not.toContain('other/');
  expect(fleet.requests().slice(1).map(lastText)).toEqual([
    '"docs/**/*.txt" matches nothing in the material.',
    '"other" matches nothing in the material.',
  ]);
});

test("a job whose findings could not fit the brain's context is refused before any worker is paid", async () => {
  const fleet = await setUp({
    files: library(100, 40),
    server: { models: [...MODELS, 'small'] },
    answer: reading([plan(['docs'], { tier: 'own' }), say('Run it on one team at a time.')]),
  });
  const run = await fleet.finish(TASK, { brain: 'small' });
  expect(lastText(fleet.requests()[1])).toMatch(/No worker was started[^]*Narrow the patterns/);
  expect(run.view.agents).toHaveLength(1);
});

test('the brain may order another wave, and R18 counts both', async () => {
  const fleet = await setUp({
    files: library(20, 10),
    answer: reading([plan(), plan(), say('Done.')]),
    answers: { crew: 'yes' },
  });
  const run = await fleet.finish(TASK);
  expect(fleet.asked).toMatchObject([{ kind: 'crew', earlier: 4 }]);
  expect(wordQuestion(fleet.asked[0]).title).toContain('Add 4 to the crew of 4? Estimated further cost');
  expect(run.view.agents).toHaveLength(9);
});

test('R2: the brain reads a job alone only with the user’s leave', async () => {
  const sweep = (from) => call('read', { places: Object.keys(library(20, 15)).slice(from, from + 3) });
  const brain = [
    sweep(0),
    sweep(3),
    call('alone', { why: 'It is small.' }),
    sweep(6),
    say('See [docs/team 0/0.md:3].'),
  ];
  const fleet = await setUp({ files: library(20, 15), answer: reading(brain), answers: { alone: 'yes' } });
  const run = await fleet.finish(TASK);
  expect(eventsOf(run.log, 'called').map(({ failed }) => failed)).toEqual([false, true, false, false]);
  expect(reportOf(run)).toContain('#L3)');
});

test('web pages are fetched only if the user gave or allowed the address', async () => {
  const fetched = [];
  const site = createServer(({ url }, response) => {
    fetched.push(url);
    if (url === '/moved') return response.writeHead(302, { location: '/policy' }).end();
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end(`<script>tracker()</script><h1>Policy</h1><p>${BREACH}</p>`);
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void site.close());
  const [given, allowed, refused] = ['/moved', '/faq', '/moved?leak=1'].map(
    (path) => `http://127.0.0.1:${site.address().port}${path}`,
  );
  const fleet = await setUp({
    answer: reading([plan([given, allowed, refused]), say('Done.')]),
    answers: { page: ({ url }) => (url === allowed ? 'yes' : 'no') },
  });
  const run = await fleet.finish({ ...TASK, problem: `What does ${given}, say?` });
  expect(fetched.sort()).toEqual(['/faq', '/moved', '/policy']);
  expect(allText(fleet.requests('haiku')[0])).not.toContain('tracker');
  expect(toldAfterWave(fleet)).toContain(`[${given}:3] "${BREACH}"`);
  expect(reportOf(run)).toContain('the address was not allowed');
});

test("a quotation is checked against the very file named, however the line is worded, and Fleet's mark cannot be forged", async () => {
  const files = { 'README.md': 'At the top.\n', 'docs/README.md': '\nFurther down.\n' };
  const answer = 'docs/README.md: "Further down."\n[docs/README.md:1] "At the top."\nAs README.md says, "At the top."';
  const fleet = await setUp({ files, answer: reading([plan(['.']), say('Done.')], () => say(answer)) });
  await fleet.finish(TASK);
  expect(toldAfterWave(fleet)).toContain(
    '[docs/README.md:2] "Further down."\n[quotation not found] docs/README.md (→ README.md:1) "At the top."\nAs README.md says, [README.md:1] "At the top."',
  );
});

test('a quotation that occurs several times gets the line of each finding in turn', async () => {
  const answer = 'docs/a.md: "Default: off" for a\ndocs/a.md: "Default: off" for b';
  const fleet = await setUp({
    files: { 'docs/a.md': 'a\nDefault: off\nb\nDefault: off\n' },
    answer: reading([plan(), say('Done.')], () => say(answer)),
  });
  await fleet.finish(TASK);
  expect(toldAfterWave(fleet)).toContain('[docs/a.md:2] "Default: off" for a\n[docs/a.md:4] "Default: off" for b');
});

const FIVE = Object.fromEntries([...'abcde'].map((name) => [`${name}.md`, `Rule ${name} is here.\n`]));
const planEach = () => call('plan', { parts: Object.keys(FIVE).flatMap((file) => plan([file]).calls[0].input.parts) });
const nameIn = (request) => /=== (\w)\.md/.exec(allText(request))[1];
const findRule = (request) => say(`${nameIn(request)}.md: "Rule ${nameIn(request)} is here."`);

test('an invented quotation is marked on its worker’s card, and wherever the brain repeats it', async () => {
  const real = `a.md: "Rule a is here." ${'It matters. '.repeat(20)}\n`.repeat(7);
  const words =
    'It says "Rule a is here" [a.md:1], "Logs are sold abroad" [✓](a.md#L1) and 「Rule b is here」.\n\nSo logs are sold abroad.';
  const fleet = await setUp({
    files: FIVE,
    answer: reading([plan(['.']), say(words)], () => say(`${real}"Logs are sold abroad" (a.md)`)),
  });
  const run = await fleet.finish(TASK);
  expect(run.view.agents[1]).toMatchObject({
    unfound: 1,
    conclusion: expect.stringContaining('[quotation not found] a.md "Logs are sold abroad"'),
  });
  const report = reportOf(run);
  expect(report).toMatch(/^⚠ \*\*Quotations that were not found or not checked: 2\./);
  expect(report).toContain('"Rule a is here" [✓](a.md#L1) [a.md:1](a.md#L1)');
  expect(report).toContain('「Rule b is here」 [✓ b.md:1](b.md#L1)');
  expect(report.match(/sold abroad["”]? \(⚠ \*\*quotation not found/g)).toHaveLength(3);
  expect(report.match(/\[✓/g)).toHaveLength(2);
  expect(runAsMarkdown(run.view)).toContain(report);
});

test('a report stays when the talk goes on, and a reply has its quotations checked too', async () => {
  const brain = [
    plan(['.']),
    say('The report.'),
    say('Welcome.'),
    say('It says "no such words".'),
    plan(['.']),
    say('Another.'),
  ];
  const fleet = await setUp({ files: FIVE, answer: reading(brain, findRule) });
  const run = fleet.start(TASK);
  await until(run, ({ agents: [first, worker] }) => worker?.state === 'done' && first.thinking);
  run.say('Thanks.');
  await run.idle;
  run.say('What does it say?');
  await run.idle;
  expect(run.view.status).toBe('answered');
  expect(run.view.cards.slice(3)).toMatchObject([
    { kind: 'user', text: 'Thanks.' },
    { kind: 'report', index: 0 },
    { kind: 'said', text: 'Welcome.' },
    { kind: 'user' },
    { kind: 'said', text: 'It says "no such words" (⚠ **quotation not found**).' },
  ]);
  run.say('Read again.');
  await run.idle;
  expect(run.log.state.reports.map((text) => text.split('\n')[0])).toEqual(['The report.', 'Another.']);
});

test('after a stop, the brain gets what the finished workers found, and the report says what is missing', async () => {
  const worker = (request) => ('ab'.includes(nameIn(request)) ? findRule(request) : hang());
  const fleet = await setUp({ files: FIVE, answer: reading([planEach(), say('Two rules.')], worker) });
  const first = fleet.start(TASK);
  await until(first, ({ agents }) => agents.filter(({ state }) => state === 'done').length === 2);
  first.stop();
  await first.idle;
  const run = fleet.open(first.view.id);
  run.say('Report what they found.');
  await run.idle;
  expect(toldAfterWave(fleet)).toMatch(
    /The user stopped it[^]*\[a\.md:1\] "Rule a[^]*\[b\.md:1\] "Rule b[^]*3 FAILED and were not read: c\.md[^]*Report what/,
  );
  expect(run.view).toMatchObject({ status: 'partlyRead', cause: 'Sources that were not read: 3 of 5.' });
  expect(reportOf(run)).toMatch(/^⚠ \*\*Sources that were not read: 3 of 5/);
});

test.for([
  ['every worker fails', FIVE, 'a.md: The model declined'],
  ['no file decodes', { 'a.csv': Buffer.from('name\nRen\xe9\n', 'latin1') }, 'a.csv: line 2 is not UTF-8 text'],
])('there is no report when %s', async ([, files, why]) => {
  const refuse = () => ({ text: 'No.', stopReason: 'refusal' });
  const fleet = await setUp({
    files,
    answer: reading([plan(['.']), say('All is well.')], refuse),
    answers: { retry: 'skip' },
  });
  const run = await fleet.finish(TASK);
  expect(run.view).toMatchObject({ status: 'failed', cause: expect.stringContaining(why) });
  expect(run.log.state.reports).toEqual([]);
});

test('a plan whose crew is declined is marked, and no report comes of it', async () => {
  const parts = [...'1234567'].flatMap((name) => plan([`{a.md,${name}}`]).calls[0].input.parts);
  const brain = [call('plan', { parts }), say('Then I cannot tell.')];
  const fleet = await setUp({ files: FIVE, answer: reading(brain), answers: { crew: 'smaller' } });
  const run = await fleet.finish(TASK);
  expect([run.view.status, run.view.cards[1].setAside]).toEqual(['answered', 'declined']);
});

test('text that does not decode reaches no model, and the report names the cause and the cure', async () => {
  const files = {
    ...FIVE,
    'prices.csv': Buffer.from('caf\xe9;\x805\n', 'latin1'),
    'bare.log': Buffer.from('wide\n', 'utf16le'),
    'marked.txt': Buffer.from('\ufeffnaïve\n', 'utf16le'),
    'odd.md': 'A real \ufffd.\n',
  };
  const brain = [plan(['.']), call('read', { places: ['prices.csv'] }), say('Done.')];
  const fleet = await setUp({ files, answer: reading(brain, findRule) });
  const run = await fleet.finish(TASK);
  expect(JSON.stringify(fleet.requests())).not.toContain('caf');
  expect(allText(fleet.requests('haiku')[0])).toMatch(/naïve[^]*A real/);
  expect(run.view.status).toBe('partlyRead');
  for (const name of ['prices.csv', 'bare.log'])
    expect(reportOf(run)).toMatch(new RegExp(`${name}\`: line 1 is not UTF-8 text.*Save it as UTF-8`));
});
