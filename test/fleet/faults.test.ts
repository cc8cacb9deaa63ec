import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeEach, expect, test, vi } from 'vitest';
import { spendOf } from '../../src/models/ledger';
import { isBrain } from '../server/prompt';
import { call } from '../server/script';
import { eventsOf } from '../support/events';
import { FILLING, TRANSIENT, PAUSING } from '../support/faults';
import { proposed, setUp, snapshot } from '../support/fleet';
import { JOURNEYS, MODES } from '../support/journeys';
import { RUNS_ALL } from '../support/long';
import { CHECK, ownFix, WITH_CHECK } from '../support/shop';

const disk = vi.hoisted(() => ({ isFull: false }));
const waits = vi.hoisted(() => []);

// The waits between retries are recorded and not sat out. A command's clock stays real: it would only spin.
vi.mock('node:timers/promises', async (original) => {
  const timers = await original();
  const isRetry = () => /agent.request\.ts/.test(new Error().stack);
  return {
    ...timers,
    setTimeout: async (ms, ...rest) => (isRetry() ? void waits.push(ms) : timers.setTimeout(ms, ...rest)),
  };
});
vi.mock('node:fs', async (original) => {
  const fs = await original();
  const writeSync = (file, bytes, offset, length, position) => {
    if (!disk.isFull) return fs.writeSync(file, bytes, offset, length, position);
    fs.writeSync(file, bytes, offset, 5, position);
    throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });
  };
  return { ...fs, writeSync };
});
// Silence counts as a dead connection after a moment, not minutes.
vi.mock('@anthropic-ai/sdk', async (original) => {
  const sdk = await original();
  class Anthropic extends sdk.Anthropic {
    constructor(options) {
      super({ ...options, streamIdleTimeout: options.streamIdleTimeout && 2000 });
    }
  }
  return { ...sdk, Anthropic };
});
beforeEach(() => void ((waits.length = 0), (disk.isFull = false)));

const billed = (fleet) => fleet.server.exchanges.reduce((sum, { costUsd }) => sum + costUsd, 0);
const WILLING = { retry: 'yes', substitute: 'yes', crew: 'yes', budget: 'yes' };

/** A journey in which every request meets the fault once before it is answered. No command is allowed, for speed. */
async function withFaultAtEveryStep(mode, fault) {
  const { answer, ...journey } = JOURNEYS[mode];
  const conversations = new Map();
  const faulty = (request) => {
    const id = JSON.stringify(request.messages[0].content.map(({ text }) => text));
    const state = conversations.get(id) ?? conversations.set(id, { count: 0 }).get(id);
    return state.count++ % 2 ? answer(request) : fault(answer(request));
  };
  const fleet = await setUp({ files: journey.files, answer: faulty, answers: WILLING });
  const run = await fleet.finish(journey.task, { budgetUsd: 50 });
  expect(run.view.status).toBe(mode === 'orchestrate' ? 'reported' : 'unchecked');
  expect(proposed(run)).toEqual(journey.changed);
  expect(spendOf(run.view.agents).usd).toBeCloseTo(billed(fleet), 12);
  return fleet.asked.filter(({ kind }) => kind === 'retry' || kind === 'substitute');
}

const inEachMode = (faults) =>
  MODES.flatMap((mode) => Object.entries(faults).map(([name, fault]) => [mode, name, fault]));

test.for(inEachMode(TRANSIENT))('%s gets past %s at every step, unaided', async ([mode, , fault]) => {
  expect(await withFaultAtEveryStep(mode, fault)).toEqual([]);
});

test.for(inEachMode(PAUSING))('%s pauses on %s at every step, and goes on after Retry', async ([mode, , fault]) => {
  expect((await withFaultAtEveryStep(mode, fault)).length).toBeGreaterThan(1);
});

test.for(inEachMode(FILLING))('%s ends on %s, and a new run can take over', async ([mode, , fault]) => {
  const { answer, task, files } = JOURNEYS[mode];
  let count = 0;
  const fleet = await setUp({ files, answer: (request) => (count++ ? answer(request) : fault(answer(request))) });
  const full = await fleet.finish(task);
  expect(full.view.status).toBe('contextFull');
  const next = fleet.track(full.handOver({ brain: full.view.agents[0].model.id }));
  await next.idle;
  expect(next.view.status).toMatch(/reported|unchecked/);
});

test('a stalled stream is retried, and counted as far as it is known', async () => {
  const fleet = await setUp({ brain: [{ ...ownFix(), fault: 'stall' }, ownFix()] });
  const run = await fleet.finish();
  expect(run.view).toMatchObject({ status: 'unchecked', agents: [{ spend: { requests: 2, atLeast: true } }] });
});

test('retries back off, show their wait, never come sooner than retry-after, and end in a question', async () => {
  const busy = { fault: { status: 529 } };
  const fleet = await setUp({ brain: [busy, busy, busy, busy, { fault: { status: 429, retryAfter: 90 } }, busy] });
  const run = await fleet.finish();
  const shown = eventsOf(run.log, 'requestFailed').map(
    ({ at, retryAt }) => retryAt && Math.round((retryAt - at) / 1000),
  );
  expect(shown).toEqual([1, 2, 4, 8, 90, undefined]);
  expect(waits.at(-1)).toBeGreaterThan(85_000);
  expect(fleet.asked).toMatchObject([{ kind: 'retry', cause: expect.stringContaining('busy') }]);
  expect(run.view.status).toBe('failed');
});

test('a wrong key pauses the run, and the mended key is used', async () => {
  let key = 'wrong';
  const fleet = await setUp({
    key: () => key,
    expectRefusals: true,
    brain: [ownFix()],
    answers: { retry: () => ((key = fleet.server.key), 'yes') },
  });
  expect((await fleet.finish()).view.status).toBe('unchecked');
  expect(fleet.asked).toMatchObject([{ kind: 'retry', failure: 'key' }]);
});

test.for(MODES)('%s pauses on a full disk before it buys more, and loses nothing', async (mode) => {
  const { answer, task, files } = JOURNEYS[mode];
  const fleet = await setUp({
    files,
    answer: (request) => ((disk.isFull ||= fleet.requests().length === 1), answer(request)),
    answers: { retry: () => (expect(fleet.requests()).toHaveLength(1), (disk.isFull = false), 'yes') },
  });
  const run = await fleet.finish(task);
  expect(fleet.asked.find(({ kind }) => kind === 'retry').cause).toContain('no space left');
  expect(run.view.status).toMatch(/reported|unchecked/);
  expect(fleet.open(run.view.id).view).toEqual(run.view);
});

/** FLEET_CHAOS_RUNS=1000 is the long version. */
const CHAOS_RUNS = Number(process.env.FLEET_CHAOS_RUNS ?? (RUNS_ALL ? 15 : 3));
const FAULTS = Object.values({ ...TRANSIENT, ...PAUSING, ...FILLING });
const chaos = fc.record({
  mode: fc.constantFrom(...MODES),
  faults: fc.array(fc.option(fc.nat(FAULTS.length - 1), { freq: 2 }), { maxLength: 12, size: 'max' }),
  choices: fc.array(fc.constantFrom('yes', 'yes', 'yes', 'no'), { minLength: 12, maxLength: 12 }),
  stop: fc.option(
    fc.record({ atEvent: fc.noBias(fc.integer({ min: 2, max: 80 })), worker: fc.constantFrom(undefined, '1', '2') }),
    { freq: 3 },
  ),
});

test.for(fc.sample(chaos, { seed: 7, numRuns: CHAOS_RUNS, unbiased: true }))(
  'random faults and stops, run %#',
  async ({ mode, faults, choices, stop }) => {
    const { answer, task, files, allow } = JOURNEYS[mode];
    const choose = () => choices.shift() ?? 'no';
    const fleet = await setUp({
      files,
      allow,
      answer: (request) => (FAULTS[faults.shift()] ?? ((same) => same))(answer(request)),
      answers: { retry: choose, substitute: choose, crew: choose, budget: choose },
    });
    const before = snapshot(fleet.folder);
    const run = fleet.start(task);
    run.log.follow(
      () =>
        run.log.events.length === stop?.atEvent &&
        queueMicrotask(() => (stop.worker ? run.stopWorker(stop.worker) : run.stop())),
    );
    await run.idle;

    expect(run.log.events.at(-1)).toMatchObject({ type: 'roundEnded', outcome: run.view.status });
    expect(run.view.cause ?? '').not.toMatch(/undefined|not a function|abort/i);
    expect(snapshot(fleet.folder)).toEqual(before);
    expect(fleet.open(run.view.id).view).toEqual(run.view);
    const { usd, atLeast } = spendOf(run.view.agents);
    if (atLeast) expect(usd).toBeLessThanOrEqual(billed(fleet) + 1e-12);
    else expect(usd).toBeCloseTo(billed(fleet), 12);
    expect(
      readdirSync(fleet.home).includes('copies') ? readdirSync(join(fleet.home, 'copies')).length : 0,
    ).toBeLessThanOrEqual(1);
    await vi.waitFor(() => expect(process.getActiveResourcesInfo()).not.toContain('ProcessWrap'), 20_000);
  },
);

test('workers slow down together: one that is rate-limited holds back those that have not started', async () => {
  const { answer, task, files } = JOURNEYS.orchestrate;
  const limited = [{ fault: { status: 429, retryAfter: 40 } }];
  const slowDown = (request) => (!isBrain(request) && limited.shift()) || answer(request);
  await (await setUp({ files, answer: slowDown })).finish(task);
  expect(waits.filter((ms) => ms > 35_000)).toHaveLength(2);
});

test('a signature that is no longer accepted is dropped, with no question', async () => {
  const refusal = { fault: { status: 400, message: 'Invalid `signature` in `thinking` block' } };
  const fleet = await setUp({ brain: [call('search', { pattern: 'price' }), refusal, ownFix()] });
  expect((await fleet.finish()).view.status).toBe('unchecked');
  expect(fleet.requests().map((request) => JSON.stringify(request).includes('"thinking"'))).toEqual([
    false,
    true,
    false,
  ]);
});

test('a model that cannot change effort in mid-conversation gets it for the whole request', async () => {
  const refusal = { fault: { status: 400, message: 'messages.3.output_config: not supported by this model' } };
  const useless = ownFix([{ at: 'src/tax.js', old: '20', new: '21' }]);
  const fleet = await setUp({ allow: [CHECK], brain: [useless, refusal, ownFix(undefined, { startOver: true })] });
  expect((await fleet.finish(WITH_CHECK)).view.status).toBe('proven');
  const { output_config, messages } = fleet.requests().at(-1);
  expect([output_config, messages.map(({ role }) => role)]).toEqual([
    { effort: 'medium' },
    ['user', 'assistant', 'user'],
  ]);
});
