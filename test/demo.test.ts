import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FIXED_SAMPLE, SAMPLE, SAMPLE_ERROR, sampleScript } from '../demo/script';
import { proposed, setUp } from './support/fleet';
import { tempFolder, writeFiles } from './support/folders';

async function setUpSample(allow = []) {
  const folder = tempFolder();
  cpSync(SAMPLE, folder, { recursive: true });
  return setUp({ folder, answer: sampleScript, allow });
}

const saysItIsAScript = (run) => expect(run.view.cards.at(-1).text).toMatch(/^This is a script, not a model/);

test('two workers fix the sample’s bug, and Fleet proves it', async () => {
  const fleet = await setUpSample(['npm test']);
  const trace = spawnSync('npm test', { cwd: fleet.folder, shell: true, encoding: 'utf8' }).stdout;
  expect(trace).toContain(SAMPLE_ERROR);
  const run = await fleet.finish({ problem: '', trace });

  expect(run.view.status).toBe('proven');
  expect(run.view.agents.slice(1).map(({ state }) => state)).toEqual(['done', 'done']);
  expect(proposed(run)).toEqual(FIXED_SAMPLE);
});

test('the script can be run again, and says what it is when it has no answer', async () => {
  const fleet = await setUpSample();
  const bug = { trace: `TypeError: ${SAMPLE_ERROR}` };
  const first = await fleet.finish(bug);
  first.say('Also handle euros.');
  await first.idle;
  saysItIsAScript(first);

  expect(proposed(await fleet.finish(bug))).toEqual(FIXED_SAMPLE);
  saysItIsAScript(await fleet.finish({ problem: 'What does settle do?' }));
  writeFiles(fleet.folder, FIXED_SAMPLE);
  saysItIsAScript(await fleet.finish(bug));
});
