// Every later Fleet must open these runs whole. They are never regenerated: a new format adds its own beside them.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { runAsMarkdown } from '../../src/wording/markdown';
import { eventsOf } from '../support/events';
import { proposed, setUp } from '../support/fleet';
import { STORED_JOURNEYS } from '../support/journeys';
import { RUNS_ALL } from '../support/long';
import { cutsOf, killedAt, linesOf, logFile, runEachCommandOnce } from '../support/replay';

const STORED = join(import.meta.dirname, '../fixtures/runs');

const NAMES = readdirSync(STORED);
const isInterrupted = (name) => name.includes('interrupted');

async function openStored(name) {
  const { outcome, changed, ...journey } = STORED_JOURNEYS[name.split('-').at(-1)];
  const fleet = await setUp({ ...journey, answers: { command: 'yes' } });
  cpSync(join(STORED, name), join(dirname(fleet.host.history.create().folder), name), { recursive: true });
  const run = fleet.open(name);
  expect(run.log.events).toHaveLength(linesOf(run).length);
  expect(readFileSync(logFile(run.log.folder))).toEqual(readFileSync(logFile(join(STORED, name))));
  return { fleet, run, outcome, changed };
}

test.for(NAMES)('the stored run %s opens whole, and can be continued', async (name) => {
  const { fleet, run, outcome, changed } = await openStored(name);
  expect(run.view.status === 'interrupted').toBe(isInterrupted(name));
  run.resume();
  await run.idle;
  expect([run.view.status, proposed(run)]).toEqual([outcome, changed]);
  expect(run.view.agents.map(({ id }) => id)).toEqual(eventsOf(run.log, 'joined').map(({ agent }) => agent));
  expect(runAsMarkdown(run.view)).toMatch(/Brain \(Fable 5\.2\): \$0\.0/);

  run.say('Is that all?');
  await run.idle;
  expect(run.view.cards.at(-1).text).toContain('That is all.');
  expect(fleet.requests().at(-1).system[0].text).toBe(eventsOf(run.log, 'joined')[0].system);
  expect(proposed(run)).toEqual(changed);
  expect(fleet.open(name).view).toEqual(run.view);
});

test.for(NAMES.filter((name) => name.includes(RUNS_ALL ? 'finished' : 'finished-fix')))(
  '%s resumes after every kind of step, and pays for no finished request again',
  { timeout: 180_000 },
  async (name) => {
    const { fleet, run: whole, outcome, changed } = await openStored(name);
    runEachCommandOnce(fleet.host.copy);
    const lines = linesOf(whole);
    for (const kept of cutsOf(whole)) {
      // What a later Fleet could misread is a stored result. The history's own test cuts inside the steps too.
      if (!['remembered', 'replied'].includes(whole.log.events[kept - 1].type)) continue;
      const run = fleet.open(killedAt(whole, lines.slice(0, kept).join('')));
      run.resume();
      await run.idle;
      expect(
        [run.view.status, proposed(run), run.view.agents.length, eventsOf(run.log, 'replied').length],
        `after ${lines[kept - 1].slice(0, 200)}`,
      ).toEqual([outcome, changed, whole.view.agents.length, eventsOf(whole.log, 'replied').length]);
    }
  },
);
