import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tempFolder } from '../support/folders';
import { assistant, clientOf, connect, READ, request, result, SONNET, user } from './harness';
import { relay } from './relay';
import { parseAnswer } from './relay-format';

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

async function turn(folder, answer?) {
  const running = promisify(execFile)(process.execPath, [
    beside('relay-turn.mjs'),
    folder,
    ...(answer ? ['--answer'] : []),
  ]);
  onTestFinished(() => void running.child.kill());
  running.child.stdin.end(answer);
  return (await running).stdout;
}

test('a player sees each thing once, corrects a malformed answer and is told the end', async () => {
  const folder = tempFolder();
  const brain = join(folder, 'brain-1');
  const answer = relay(folder);
  const { stream } = await connect(answer);
  const given = { system: 'You are the brain.', tools: [READ], messages: [user('Why does it fail?')] };

  const first = stream(given).finalMessage();
  expect(await turn(brain)).toMatch(/HOW TO ANSWER.*You are the brain.*Reads a file.*Why does it fail/s);
  expect(await turn(brain, '<call name="read">{"path": "a.')).toMatch(/^Your reply was not sent.*no <\/call>/);
  const next = turn(brain, 'Looking.\n<call name="read">{"path": "a.ts"}</call>');
  const { content } = await first;
  expect(content).toMatchObject([{}, { text: 'Looking.' }, { name: 'read', input: { path: 'a.ts' } }]);

  given.messages.push(assistant(...content), user(result(content[2].id, 'let a;')));
  const second = stream(given).finalText();
  expect((await next).trim()).toBe('===== USER =====\n<result of="read">\nlet a;\n</result>');
  const last = turn(brain, 'Found it.');
  expect(await second).toBe('Found it.');
  answer.close();
  expect(await last).toBe('The conversation is over.\n');
  expect(() => relay(folder)).toThrow(/earlier relay/);
});

test('one player takes the conversations of many relays, and none that has ended', async () => {
  const folder = tempFolder();
  const [ended, open] = ['1', '2'].map((name) => relay(join(folder, name)));
  const dropped = ended(request()).catch(() => undefined);
  ended.close();
  const answers = ['Fix a', 'Fix b'].map((brief) => open(request({ messages: [user(brief)] })));
  expect(await turn(folder)).toMatch(/^##### .*2.worker-1.001.*Fix a/s);
  expect(await turn(folder, 'One')).toMatch(/^##### .*2.worker-2.001.*Fix b/s);
  expect(await answers[0]).toMatchObject({ text: 'One' });
  open.close();
  await Promise.allSettled([dropped, ...answers]);
});

test('workers that share a background are told apart, and a resent request is asked once', async () => {
  const folder = tempFolder();
  const answer = relay(folder);
  const requests = ['Fix a', 'Fix b', 'Fix a'].map((brief) => request({ messages: [user('Background', brief)] }));
  const answers = Promise.allSettled(requests.map(answer));
  expect(requests.map(answer.conversationOf)).toEqual(['worker-1', 'worker-2', 'worker-1']);
  expect(readdirSync(join(folder, 'worker-1'))).toEqual(['001.request.txt']);
  answer.close();
  await answers;
});

const input_schema = { type: 'object', properties: { n: { type: 'number' } }, additionalProperties: false };
const tools = [READ, { name: 'count', strict: true, input_schema }];

test('an answer may hold several calls, CRLF, a BOM and a closing tag within JSON', () => {
  const written = '\ufeffOne\r\ntwo\r\n<call name="read">{"a":"</call>"}</call>\r\n<call name="count">{"n":1}</call>';
  expect(parseAnswer(written, { tools })).toEqual({
    text: 'One\ntwo',
    calls: [
      { name: 'read', input: { a: '</call>' } },
      { name: 'count', input: { n: 1 } },
    ],
  });
});

test.each([
  [' \n', /empty/],
  ['Well <call name="re', /Expected <call/],
  ['<call name="read">{a}</call>', /not valid JSON/],
  ['<call name="read">[]</call>', /does not fit/],
  ['<call name="count">{"n":"1"}</call>', /does not fit/],
  ['<call name="write">{}</call>', /no tool write/],
  ['<call name="read">{}</call> And so', /found: And so/],
])('the answer %j is sent back', (written, error) => expect(() => parseAnswer(written, { tools })).toThrow(error));

test('serve.ts prints its environment and keeps the account', async () => {
  const folder = tempFolder();
  const serving = spawn(process.execPath, ['--import', 'tsx', beside('serve.ts'), '--relay', folder]);
  onTestFinished(() => void serving.kill());
  let printed = '';
  serving.stdout.on('data', (chunk) => (printed += chunk));
  const [, key, url] = await vi.waitUntil(() => printed.match(/API_KEY=(.+)\nANTHROPIC_BASE_URL=(.+)\n/), 30_000);

  const reply = clientOf({ url, key }).messages.create(request());
  await turn(join(folder, 'worker-1'));
  void turn(join(folder, 'worker-1'), 'Hello').catch(() => {});
  const { usage } = await reply;
  expect(JSON.parse(readFileSync(join(folder, 'account.json'), 'utf8'))).toEqual([
    { conversation: 'worker-1', model: SONNET, usage, costUsd: (2 + 10) / 1e6, finished: true },
  ]);

  serving.kill();
  await once(serving, 'exit');
  // Windows ends a process without letting it handle the signal.
  expect(existsSync(join(folder, 'done'))).toBe(process.platform !== 'win32');
});
