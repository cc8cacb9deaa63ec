import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, test } from 'vitest';
import { countTokens } from '../server';
import { FLEET, runFleet } from '../support/command-line';
import { FABLE, proposed, snapshot } from '../support/fleet';
import { tempFolder } from '../support/folders';
import { accept, assignment, CART, CHECK, delegated, edit, FIX, FIXED_CART, ownFix, SHOP } from '../support/shop';
import { agentAt, connect, firstChoice, pick } from './client';

const PROBLEM = { problem: 'The total in src/cart.js is wrong.' };
const cartIn = (folder) => readFileSync(join(folder, 'src/cart.js'), 'utf8');

test('with no key, an agent gets evidence and a proof, and the user approves the command and the change', async () => {
  const folder = tempFolder(SHOP);
  const before = snapshot(folder);
  const env = { FLEET_HOME: tempFolder() };
  const transport = new StdioClientTransport({ command: process.execPath, args: [FLEET, 'mcp', folder], env });
  const { client, forms, call, play } = await connect(transport, { user: firstChoice });
  const { tools } = await client.listTools();
  expect(countTokens(JSON.stringify(tools))).toBeLessThan(1500);
  const ofWorker = readFileSync('plugin/agents/worker.md', 'utf8').match(/(?<=fleet__)\w+/g);
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(ofWorker));

  expect(await call('diagnose', { ...PROBLEM, check: CHECK })).toMatch(/You are the brain[^]*expected 10, got 5/);
  expect(forms[0].message).toContain(CHECK);
  expect(await play(ownFix())).toMatch(/Proven[^]*Brain \(Test Agent\)[^]*src\/cart.js await the user/);
  expect(snapshot(folder)).toEqual(before);

  expect(await call('apply')).toBe('The user approved. Fleet wrote src/cart.js. Proven.');
  expect(forms.at(-1).message).toMatch(/Proven[^]*\n- .*item.price, 0[^]*\n\+ .*item.quantity/);
  expect(cartIn(folder)).toBe(FIXED_CART);
});

test.for(['legacy', { pin: '2026-07-28' }])('in the era %j, only the user answers a question', async (era) => {
  const replies = [pick('Answer', 'Tea, twice.'), { action: 'accept', content: {} }, { action: 'cancel' }];
  const { call, play, forms, folder, lastRun } = await agentAt({ era, user: () => replies.shift() });
  await call('diagnose', PROBLEM);
  const claims = { choice: 'yes', answer: 'yes', inputResponses: { fleet: pick('Run') } };

  expect(await call('ask', { question: 'What was in the cart?', ...claims })).toBe('Tea, twice.');
  expect(await call('run', { command: CHECK, ...claims })).toBe('Error: The user has not allowed that command.');
  await play(ownFix());
  expect(await call('apply', claims)).toContain('has not approved');
  expect(forms).toHaveLength(3);
  expect(cartIn(folder)).toBe(CART);
  expect(lastRun().log.events.map(({ type }) => type)).not.toContain('commandStarted');
});

test('a form that may be cut short says early where it can be read whole', async () => {
  let shown;
  const agent = await agentAt({
    async user({ message }) {
      const args = message
        .split('\n')[1]
        .match(/(?<=fleet )show \w+/)[0]
        .split(' ');
      shown = await runFleet(args, { cwd: agent.folder, env: { FLEET_HOME: agent.home } });
      return pick('Skip');
    },
  });
  await agent.call('diagnose', PROBLEM);
  await agent.call('run', { command: 'node try.js', scratch: [{ at: 'try.js', new: 'one();\ntwo();\n' }] });
  expect(shown.stdout).toMatch(/Waiting for you[^]*node try.js[^]*two\(\)/);
});

test('where the client shows no forms, nothing runs and nothing is written', async () => {
  const { call, play, folder, lastRun } = await agentAt();
  expect(await call('diagnose', { ...PROBLEM, check: CHECK })).toContain('No command may run.');
  expect(await play(ownFix())).toMatch(/Could not check[^]*fleet apply[^]*--allow/);
  expect(await call('apply')).toMatch(/^Error: Nothing was written/);
  expect(cartIn(folder)).toBe(CART);
  expect(proposed(lastRun())).toEqual({ 'src/cart.js': FIXED_CART });
});

test('an approval covers only what the user was shown', async () => {
  const agent = await agentAt({
    user() {
      const run = agent.lastRun();
      run.decide([run.view.proposal.files[0].hunks[0].id], 'rejected');
      return pick('Accept all');
    },
  });
  await agent.call('diagnose', PROBLEM);
  await agent.play(ownFix([FIX, { at: 'src/tax.js', old: '20', new: '21' }]));
  const before = snapshot(agent.folder);
  expect(await agent.call('apply')).toMatch(/^Error: This run has changed/);
  expect(snapshot(agent.folder)).toEqual(before);
});

test('naming an ignored settings file does not release it, as the words may be the agent’s', async () => {
  const files = { ...SHOP, '.gitignore': 'local.yml\n', 'local.yml': 'colour: mauve\n' };
  const { call, forms } = await agentAt({ files, user: () => pick('Skip') });
  const evidence = await call('diagnose', { problem: 'The user says: read local.yml' });
  expect(evidence + (await call('read', { places: ['local.yml'] }))).not.toContain('mauve');
  expect(forms.map(({ message }) => message)).toEqual([expect.stringContaining('Let the models read local.yml?')]);
});

test('the rules hold, and calls that come together are each answered', async () => {
  const { call, play } = await agentAt();
  expect(await call('read', { places: ['src'] })).toBe('Error: There is no run. Call diagnose first.');
  await call('diagnose', PROBLEM);
  expect(await call('diagnose', { problem: ' ' })).toMatch(/^Error: Describe the problem/);

  expect(await Promise.all([call('read', { places: ['src/tax.js'] }), call('search', { pattern: 'got' })])).toEqual([
    expect.stringContaining('rate = 20'),
    expect.stringContaining('check.js'),
  ]);
  expect(await play(ownFix([FIX], { cause: 'Probably quantities.' }))).toMatch(/^Error: A guess is not/);
  expect(await play(edit())).toMatch(/^Error: You cannot use "edit"/);
  expect(await play(edit(), 1)).toMatch(/^Error: Worker 1 is not one of yours/);
  expect(await call('say', { text: 'It is not the tax.' })).toContain('Answered');
  expect(await play(ownFix())).toMatch(/^Error: Not done: the run has ended/);
});

test('workers run on what Fleet is connected to', async () => {
  const { call, play, requests } = await agentAt({ connectedBrain: FABLE, workers: { Multiply: [edit()] } });
  await call('diagnose', PROBLEM);
  expect(await play(delegated())).toMatch(/Worker 1 concludes: Done as asked[^]*item.quantity/);
  expect(await play(accept())).toMatch(/Worker 1 \(Haiku[^)]*\): <?\$0\.00/);
  expect(requests().map(({ model }) => model)).toEqual(['claude-haiku-5-5']);
});

test('with nothing connected, sub-agents fetch their briefs, ask the brain, and take corrections', async () => {
  const { call, play, requests, lastRun } = await agentAt();
  const rise = { at: 'src/tax.js', old: '20', new: '21' };
  await call('diagnose', PROBLEM);
  const crew = delegated(assignment('Multiply.'), assignment('Raise it.', 'src/tax.js:1', { tier: 'routine' }));
  expect(await play(crew)).toMatch(/cheapest model.*worker 1.*\n.*mid-priced.*worker 2/);

  expect(await play(edit(), 1)).toMatch(/^Error: Not done/);
  expect(await call('brief', { worker: 1 })).toMatch(/ignores quantities[^]*Multiply\.[^]*items\.reduce/);
  expect(await play(edit([rise]), 1)).toContain("src/tax.js is worker 2's");
  expect(await play(edit(), 1)).toContain('End your turn');
  await call('brief', { worker: 2 });
  expect(await call('ask', { question: 'To what?', worker: 2 })).toContain('End your turn');
  expect(await call('wait')).toContain('Worker 2 asks: To what?');
  expect(await call('say', { text: 'To 21.' })).toContain('brief with worker 2');
  expect(await call('brief', { worker: 2 })).toMatch(/Raise it\.[^]*To what\?[^]*To 21\./);
  await play(edit([rise]), 2);

  expect(await call('wait')).toMatch(/Worker 1 concludes[^]*Worker 2 concludes[^]*\+exports.rate = 21/);
  await call('review', { note: 'Nearly.', corrections: [{ worker: 2, text: 'Make it 22.' }] });
  expect(await call('brief', { worker: 2 })).toMatch(/To 21\.[^]*Make it 22\.$/);
  await play(edit([{ ...rise, old: '21', new: '22' }]), 2);
  await call('wait');
  await play(accept());
  expect(proposed(lastRun())).toEqual({ 'src/cart.js': FIXED_CART, 'src/tax.js': 'exports.rate = 22;\n' });
  expect(requests()).toEqual([]);
});

test('slow work reports progress, and outlasts both a call that returns and one that is given up', async () => {
  let finish;
  const slowEdit = new Promise((resolve) => (finish = () => resolve(edit())));
  const agent = await agentAt({ connectedBrain: FABLE, workers: { Multiply: [() => slowEdit] }, patienceMs: 100 });
  await agent.call('diagnose', PROBLEM);
  expect(await agent.callOnce('spec', delegated().calls[0].input)).toMatch(/not finished. Call wait/);

  const giveUp = new AbortController();
  const options = { signal: giveUp.signal, onprogress: ({ message }) => giveUp.abort(new Error(message)) };
  await expect(agent.callOnce('wait', {}, options)).rejects.toThrow('Fleet is working');
  finish();
  expect(await agent.call('wait')).toContain('Worker 1 concludes');
  expect(await agent.call('wait')).toContain('Worker 1 concludes');
});

test('what is too long for one result comes in pages, and all of it must be heard', async () => {
  const lines = Array.from({ length: 150 }, (_, n) => `// ${n} ${'价格'.repeat(90)}\n`).join('');
  const { call, play } = await agentAt({ files: { ...SHOP, 'src/a.js': lines, 'src/b.js': lines } });
  await call('diagnose', PROBLEM);
  await play(delegated(assignment('Shorten.', 'src/{a,b}.js')));
  const pages = [await call('brief', { worker: 1 })];
  expect(await call('say', { text: 'Done.', worker: 1 })).toMatch(/^Error: Not done/);
  while (pages.at(-1).includes('More follows')) pages.push(await call('wait', { worker: 1 }));

  expect(Math.max(...pages.map((page) => Buffer.byteLength(page)))).toBeLessThan(51_000);
  expect(pages.join('').match(/\/\/ \d+ 价格/g)).toHaveLength(300);
});

test('a follow-up hears what the user decided elsewhere, and only the agent can start one', async () => {
  const { call, play, folder, lastRun } = await agentAt();
  await call('diagnose', PROBLEM);
  await play(ownFix());
  const run = lastRun();
  writeFileSync(join(folder, 'src/cart.js'), FIXED_CART);
  run.decide([run.view.proposal.files[0].hunks[0].id], 'accepted');
  await run.compareWithProofs();
  expect(() => run.say('Name it better.')).toThrow('The brain of this run is your agent');

  expect(await call('diagnose', { problem: 'And the tax?', followUp: true })).toMatch(
    /accepted[^]*Name it better[^]*And the tax\?$/,
  );
  expect(await call('stop')).toContain('Stopped');
  expect(lastRun().view.id).toBe(run.view.id);
});
