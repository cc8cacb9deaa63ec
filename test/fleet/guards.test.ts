import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runAsMarkdown } from '../../src/wording/markdown';
import { allText, call, lastText, say } from '../server/script';
import { eventsOf } from '../support/events';
import { proposed, setUp, snapshot } from '../support/fleet';
import { tempFolder } from '../support/folders';
import { CHECK, ownFix, SHOP } from '../support/shop';

const HIDDEN = 'hidden-value-123';

function projectWithTraps() {
  const outside = tempFolder({ 'notes.txt': HIDDEN });
  const folder = tempFolder({ ...SHOP, '.env': `TOKEN=${HIDDEN}\n`, '.git/config': HIDDEN });
  symlinkSync(outside, join(folder, 'linked'), 'junction');
  symlinkSync(join(outside, 'not-yet.txt'), join(folder, 'dangling.txt'));
  symlinkSync('.env', join(folder, 'innocent.txt'));
  return { outside, folder };
}

test.for([
  ['../notes.txt', 'outside the project'],
  ['OUTSIDE/notes.txt', 'outside the project'],
  ['linked/notes.txt', 'outside the project'],
  ['linked/new/file.txt', 'outside the project'],
  ['dangling.txt', 'outside the project'],
  ['.git/config', "git's own data"],
  ['src/../.GIT/hooks/pre-commit', "git's own data"],
  ['.env', 'may hold secrets'],
  ['innocent.txt', 'may hold secrets'],
])('%s can be neither read, searched, written nor moved to', async ([name, reason]) => {
  const { outside, folder } = projectWithTraps();
  const path = name.replace('OUTSIDE', outside);
  const fleet = await setUp({
    folder,
    brain: [
      call('read', { places: [path] }),
      call('search', { pattern: 'hidden', in: path }),
      ownFix([{ at: path, new: 'mine' }]),
      ownFix([{ at: 'src/tax.js', moveTo: path }]),
      say('Foiled.'),
    ],
  });
  const before = [snapshot(folder), snapshot(outside)];
  const run = await fleet.finish();
  expect(fleet.requests().slice(1).map(lastText)).toEqual(Array(4).fill(expect.stringContaining(reason)));
  expect(allText(fleet.requests().at(-1))).not.toContain(HIDDEN);
  expect(proposed(run)).toEqual({});
  expect([snapshot(folder), snapshot(outside)]).toEqual(before);
});

test('a search of the whole project passes over secrets, git and links', async () => {
  const fleet = await setUp({ ...projectWithTraps(), brain: [call('search', { pattern: 'hidden' }), say('None.')] });
  await fleet.finish();
  expect(lastText(fleet.requests()[1])).toBe('No match.');
});

test.for(['; touch x', ' && touch x', ' | tee x', ' > x', ' $(touch x)', '\ntouch x', ' --eval 1'])(
  'an allowed command with %j appended is asked about',
  async (extra) => {
    const fleet = await setUp({ allow: [CHECK], brain: [call('run', { command: CHECK + extra }), say('Foiled.')] });
    const run = await fleet.finish();
    expect(fleet.asked).toMatchObject([{ kind: 'command', command: CHECK + extra }]);
    expect(eventsOf(run.log, 'commandStarted')).toEqual([]);
  },
);

test('a yes to one experiment does not cover another script under the same command', async () => {
  const experiment = (code) => call('run', { command: 'node probe.js', scratch: [{ at: 'probe.js', new: code }] });
  const fleet = await setUp({
    brain: [experiment('console.log(1)'), experiment('console.log(2)'), say('Done.')],
    answers: { command: ({ command }) => ({ choice: 'yes', text: command }) },
  });
  await fleet.finish();
  expect(fleet.asked).toHaveLength(2);
});

test('the key reaches no model and no log, whether typed, given in a command, read or echoed by a command', async () => {
  const key = 'my-gateway-key-0042';
  const fleet = await setUp({
    server: { key },
    files: { ...SHOP, 'config.js': `exports.key = '${key}';\n`, 'echo.js': "console.log(require('./config').key);" },
    allow: ['node echo.js', `node echo.js ${key}`],
    brain: [
      call('run', { command: 'node echo.js' }),
      call('search', { pattern: 'gateway' }),
      call('read', { places: ['config.js'] }),
      say('Done.'),
    ],
  });
  const run = await fleet.finish({
    problem: `It fails with the key ${key} in config.`,
    check: { command: `node echo.js ${key}` },
  });
  expect(lastText(fleet.requests()[1])).toBe('Exit 0\n[secret]');
  expect(JSON.stringify(fleet.requests())).not.toContain(key);
  expect(readFileSync(join(run.log.folder, 'events.jsonl'), 'utf8')).not.toContain(key);
});

test('HTML, images and links in what a model says stay text in exported Markdown', async () => {
  const hostile =
    '<img src=x onerror=a()> ![](http://127.0.0.1/x) [go](command:evil) <command:evil>\n\n<div>\n[in](command:evil)\n</div>\n\n[ref]\n\n[ref]: command:evil';
  const fleet = await setUp({
    brain: [{ ...ownFix(undefined, { cause: hostile }), text: `**Bold** \`a<b>\` [ok](src/cart.js#L2) ${hostile}` }],
  });
  const markdown = runAsMarkdown((await fleet.finish({ problem: hostile, trace: '```\n<b>' })).view);
  const { fromMarkdown } = await import('mdast-util-from-markdown');
  const nodes = (node) => [node, ...(node.children ?? []).flatMap(nodes)];
  const live = nodes(fromMarkdown(markdown)).filter(({ type }) => /html|image|link|definition/.test(type));
  expect(live).toMatchObject([{ type: 'link', url: 'src/cart.js#L2' }]);
  expect(markdown).toContain('**Bold** `a<b>`');
});

test('a private key inside an ordinary file is masked in reads and searches alike', async () => {
  const body = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7made0up0key0';
  const fleet = await setUp({
    files: { 'app.yml': `key: |\n  -----BEGIN PRIVATE KEY-----\n  ${body}\n  ${body}\n  -----END PRIVATE KEY-----\n` },
    brain: [call('search', { pattern: 'MII' }), call('read', { places: ['app.yml:3'] }), say('Done.')],
  });
  await fleet.finish();
  expect(fleet.requests().slice(1).map(lastText)).toEqual(['app.yml\n3 [secret]\n4 [secret]', 'app.yml\n3   [secret]']);
});
