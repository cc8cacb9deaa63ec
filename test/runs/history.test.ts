import { spawn } from 'node:child_process';
import { readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { spendOf } from '../../src/models/ledger';
import { digest, RunLog } from '../../src/runs/log';
import { formatBytes } from '../../src/text';
import { call, lastText, say } from '../server/script';
import { eventsOf } from '../support/events';
import { proposed, setUp, until } from '../support/fleet';
import { JOURNEYS, MODES } from '../support/journeys';
import { RUNS_ALL } from '../support/long';
import { cutsOf, killedAt, linesOf, logFile, runEachCommandOnce } from '../support/replay';
import { CHECK, ownFix } from '../support/shop';

test.for(MODES.filter((mode) => RUNS_ALL || mode !== 'advise'))(
  '%s resumes from every kind of event to the same result, and pays for no finished request again',
  { timeout: 180_000 },
  async (mode) => {
    const { task, outcome, changed, ...journey } = JOURNEYS[mode];
    const fleet = await setUp({ ...journey, answers: { command: 'yes' } });
    runEachCommandOnce(fleet.host.copy);
    const whole = await fleet.finish(task);
    const total = fleet.requests().length;
    const lines = linesOf(whole);
    expect(whole.view.status).toBe(outcome);

    for (const kept of cutsOf(whole)) {
      const run = fleet.open(killedAt(whole, lines.slice(0, kept).join('') + lines[kept].slice(0, 20)));
      expect(run.view.status).toBe('interrupted');
      const [paid, sent] = [eventsOf(run.log, 'replied').length, fleet.requests().length];
      run.resume();
      await run.idle;
      const where = `after ${lines[kept - 1].slice(0, 200)}`;
      expect([run.view.status, proposed(run), run.view.agents.length], where).toEqual([
        outcome,
        changed,
        whole.view.agents.length,
      ]);
      expect(fleet.requests().length - sent, where).toBe(total - paid);
      expect(
        run.view.cards.map(({ kind }) => kind),
        where,
      ).toEqual(whole.view.cards.map(({ kind }) => kind));
      expect(RunLog.open(run.log.folder).events).toHaveLength(run.log.events.length);
    }
  },
);

test('a log cut off at any byte opens up to its last whole event', async () => {
  const fleet = await setUp({ brain: [say('总价没有问题。')] });
  const { log } = await fleet.finish({ problem: '总价不对' });
  const bytes = readFileSync(logFile(log.folder));
  for (
    let length = bytes.indexOf('\n') + 1;
    length <= bytes.length;
    length += length > 1000 && length < bytes.length - 1500 ? 97 : 1
  ) {
    writeFileSync(logFile(log.folder), bytes.subarray(0, length));
    const whole = bytes.subarray(0, length).filter((byte) => byte === 10).length;
    expect(RunLog.open(log.folder).events.map(({ type }) => type)).toEqual(
      log.events.slice(0, whole).map(({ type }) => type),
    );
  }
});

test('an interrupted command is not run again in silence, and an interrupted request makes the cost "at least"', async () => {
  const fleet = await setUp({
    allow: [CHECK],
    brain: [call('run', { command: CHECK }), say('Seen.'), say('Not seen.')],
  });
  const whole = await fleet.finish();
  const upTo = (type) =>
    linesOf(whole)
      .slice(0, whole.log.events.findIndex((event) => event.type === type) + 1)
      .join('');
  expect(spendOf(fleet.open(killedAt(whole, upTo('requested'))).view.agents).atLeast).toBe(true);

  const run = fleet.open(killedAt(whole, upTo('commandStarted')));
  run.resume();
  await run.idle;
  expect(fleet.asked).toMatchObject([{ kind: 'command', purpose: 'interrupted', command: CHECK }]);
  expect(lastText(fleet.requests().at(-1))).toContain('It was interrupted');
});

test('the history lists runs newest first with outcome, cost and waiting hunks, and deletes them', async () => {
  const fleet = await setUp({ brain: [ownFix(), say('Fine.')] });
  const [first, second] = [await fleet.finish(), await fleet.finish({ problem: 'And now?' })];
  const killed = killedAt(first, linesOf(first).slice(0, 3).join(''));
  expect(fleet.host.history.list()).toMatchObject([
    { id: second.view.id, title: 'And now?', status: 'answered' },
    { id: killed, status: 'interrupted' },
    { id: first.view.id, status: 'unchecked', pending: 1, spend: { usd: spendOf(first.view.agents).usd } },
  ]);
  fleet.host.history.delete(second.view.id);
  expect(fleet.host.history.list()).toHaveLength(2);
});

test.skipIf(process.platform === 'win32')('a run is readable only by the user', async () => {
  const { log } = await (await setUp({ brain: [ownFix()] })).finish();
  for (const path of [dirname(log.folder), log.folder, logFile(log.folder)])
    expect(statSync(path).mode & 0o077).toBe(0);
});

test('two windows do not harm one run', async () => {
  const fleet = await setUp({ brain: [ownFix()] });
  const here = await fleet.finish();
  const there = fleet.open(here.view.id);
  here.decide([here.view.proposal.files[0].hunks[0].id], 'rejected');
  expect(() => there.say('Go on.')).toThrow('changed in another window');

  const script = `(await import('./src/runs/holder')).hold(process.argv[1], () => {}); console.log(); setInterval(() => {}, 1000)`;
  const other = spawn(process.execPath, ['--import=tsx', '--input-type=module', '-e', script, here.log.folder]);
  onTestFinished(() => void other.kill());
  await once(other.stdout, 'data');
  expect(() => here.say('Go on.')).toThrow('at work in another window');
  expect(() => fleet.host.history.delete(here.view.id)).toThrow('at work in another window');
  expect(fleet.open(here.view.id).view).toEqual(here.view);

  // A killed process leaves its lock behind, which counts for nothing once it is no longer renewed.
  other.kill('SIGKILL');
  await once(other, 'exit');
  utimesSync(join(here.log.folder, 'lock'), 0, 0);
  fleet.host.history.delete(here.view.id);
  expect(fleet.host.history.list()).toEqual([]);
});

test('a run that another window asks for is left as interrupted, and is resumed there', async () => {
  const answer = new Promise(() => {});
  const fleet = await setUp({ brain: [{ fault: { status: 402 } }, say('Fine.')], answers: { retry: () => answer } });
  const there = fleet.start();
  await until(there, ({ questions }) => questions.length > 0);
  writeFileSync(join(there.log.folder, 'wanted'), '');
  await there.idle;
  expect(() => there.say('Go on.')).toThrow('changed in another window');
  expect(fleet.host.history.list()).toMatchObject([{ status: 'interrupted', isAsking: false }]);

  const here = fleet.open(there.view.id);
  here.resume();
  await here.idle;
  expect(here.view.status).toBe('answered');
});

test('a failed run is retried in the same conversation', async () => {
  const fleet = await setUp({ brain: [{ fault: { status: 402 } }, say('Fine.')] });
  const run = await fleet.finish();
  expect(run.view.status).toBe('failed');
  run.retry();
  await run.idle;
  expect(run.view.status).toBe('answered');
  expect(JSON.stringify(fleet.requests()[1].messages)).toContain('The total is wrong.');
});

test('a run that cannot be stored names the folder and the cure', () => {
  const log = new RunLog(join(import.meta.filename, 'run'));
  log.append('noted', { text: 'Hello.' });
  expect(log.unsavedBecause).toMatch(/history\.test\.ts.run is read-only, or is not a folder.*FLEET_HOME/);
  expect([0, 40_000, 3e7, 6 * 2 ** 30].map(formatBytes)).toEqual(['0.0 KB', '39.1 KB', '28.6 MB', '6.0 GB']);
});

test('a run stored by a newer Fleet is left alone, with a message', async () => {
  const fleet = await setUp({ brain: [say('Fine.')] });
  const newer = '{"type":"started","format":999,"something":"else"}\n{"type":"unheardOf"}\n';
  const run = await fleet.finish();
  const id = killedAt(run, newer);
  expect(() => fleet.open(id)).toThrow('A newer version of Fleet');
  expect(fleet.host.history.list()[0].title).toContain('A newer version of Fleet');
  expect(readFileSync(logFile(join(dirname(run.log.folder), id)), 'utf8')).toBe(newer);
});

test('a blob that a crash left half written is written again', async () => {
  const { log } = await (await setUp({ brain: [say('Fine.')] })).finish();
  const bytes = Buffer.from('the whole file');
  writeFileSync(join(log.folder, 'blobs', digest(bytes)), 'the wh');
  log.append('noted', { text: log.store(bytes) });
  expect(RunLog.open(log.folder).blob(digest(bytes))).toEqual(bytes);
});

test.for([
  ['..F. [100%]\n>       cart[3]\nE       IndexError: list index out of range', 'IndexError: list index out of range'],
  ['cart.js:2\n  ^\nTypeError: no price\n    at total', 'TypeError: no price'],
  ['....\nit went wrong', 'it went wrong'],
])('a run with no words of the user’s is titled by its error', async ([trace, title]) => {
  const fleet = await setUp({ brain: [say('Seen.')] });
  expect((await fleet.finish({ problem: '', trace })).view.title).toBe(title);
});
