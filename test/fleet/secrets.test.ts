import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, lastText, say } from '../server/script';
import { proposed, setUp } from '../support/fleet';
import { ownFix, SHOP } from '../support/shop';

const SECRETS = /swordfish|hunter2|Zx81Qw7Lm3Pq|YWRtaW46b3R0ZXI|plum-otter/;
const files = {
  ...SHOP,
  '.gitignore': '.env\nlocal.settings.json\n',
  '.env': 'DB_PW=hunter2\nALERTS=https://chat.test/hooks/Zx81Qw7Lm3Pq\nNODE_ENV=development\n',
  'secrets.json': '{ "db": { "password": "swordfish" } }',
  'local.settings.json': '{ "Values": { "Queue": "orders-inbox", "MailPassword": "plum-otter" } }',
  'show.mjs': `for (const file of ['.env', 'secrets.json', 'local.settings.json'])
  console.log((await import('node:fs')).readFileSync(file, 'utf8'));
process.exit(1);`,
  'src/db.js': "export const login = ['app', 'hunter2'];\n",
};

function expectNoLeak(fleet, run) {
  expect(JSON.stringify(fleet.requests())).not.toMatch(SECRETS);
  for (const name of ['events.jsonl', 'summary.json'])
    expect(readFileSync(join(run.log.folder, name), 'utf8')).not.toMatch(SECRETS);
}

test('a failing command that prints its settings gives away none of their secrets', async () => {
  const command = 'node show.mjs hunter2';
  const fleet = await setUp({
    files,
    brain: [say('Seen.')],
    answers: { command: () => ({ choice: 'yes', text: command }) },
  });
  const run = await fleet.finish({ problem: '', check: { command } });
  expect(lastText(fleet.requests()[0])).toMatch(/DB_PW=\[secret]\nALERTS=\[secret]\nNODE_ENV=development/);
  expectNoLeak(fleet, run);
});

test('secrets stay out of a trace, the user’s words, reads, searches and patches', async () => {
  const fleet = await setUp({
    files,
    brain: [
      call('search', { pattern: 'login' }),
      call('read', { places: ['src/db.js'] }),
      ownFix([{ at: 'src/db.js:1', new: "export const login = ['shop', '[secret]'];" }]),
      say('Foiled.'),
      say('Noted.'),
    ],
  });
  const run = await fleet.finish({
    problem: 'I log in with swordfish.',
    trace: 'POST /login\nAuthorization: Basic YWRtaW46b3R0ZXI=\nError: hunter2 was refused',
  });
  run.say('Or was it plum-otter?');
  await run.idle;
  const [first, found, read, edit] = fleet.requests().map(lastText);
  expect(first).toContain('Authorization: Basic [secret]\nError: [secret] was refused');
  expect([read, found]).toEqual(Array(2).fill(expect.stringContaining("['app', '[secret]']")));
  expect(edit).toContain('hidden value');
  expect(proposed(run)).toEqual({});
  expectNoLeak(fleet, run);
});

test.for([
  { problem: 'Mail fails.', answer: 'no', questions: 1, isRead: false },
  { problem: 'Mail fails.', answer: 'yes', questions: 1, isRead: true },
  { problem: 'Mail fails; see local.settings.json.', answer: 'no', questions: 0, isRead: true },
])('ignored settings are read only on the user’s word: %j', async ({ problem, answer, questions, isRead }) => {
  const fleet = await setUp({
    files,
    brain: [
      call('search', { pattern: 'Queue', in: 'local.settings.json' }),
      call('read', { places: ['local.settings.json'] }),
      say('Done.'),
    ],
    answers: { settingsFile: answer },
  });
  const run = await fleet.finish({ problem });
  const expected = expect.stringContaining(isRead ? 'orders-inbox' : 'only if the user agrees');
  expect(fleet.requests().slice(1).map(lastText)).toEqual([expected, expected]);
  expect(fleet.asked.filter(({ kind }) => kind === 'settingsFile')).toHaveLength(questions);
  expectNoLeak(fleet, run);
});
