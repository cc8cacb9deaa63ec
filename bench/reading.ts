// What an Orchestrator run costs beside the brain reading everything. The models are scripted, so this measures Fleet's share.
import { CLAUDE_MODELS } from '../src/providers/anthropic/models';
import { countTokens } from '../test/server';
import { isBrain } from '../test/server/prompt';
import { say } from '../test/server/script';
import { library, plan, reading } from '../test/support/library';
import { measureFleet, promptTokens, withProject } from './measure';
import { printTable, sum } from './table';

const percent = (share) => `${(share * 100).toFixed(2)}%`;

export async function run() {
  const files = library(2000, 15);
  const tokens = countTokens(Object.values(files)[1]) * 2000;
  const readingAlone = (tokens * CLAUDE_MODELS.get('claude-fable-5-2').price.input) / 1e6;
  const report = say(
    Object.keys(files)
      .filter((_, index) => index % 10 === 0)
      .map((file) => `- Keeps logs too long: [${file}:3]`)
      .join('\n'),
  );
  const rows = await withProject(files, async (folders) => {
    const results = [];
    for (const tier of ['routine', 'mechanical']) {
      const args = ['orchestrate', 'Which documents break the policy?', '--yes', '--budget', '100'];
      const { outcome, agents, exchanges, peakMiB, cpuSeconds } = await measureFleet(
        folders,
        args,
        reading([plan(['docs'], { tier }), report]),
      );
      if (outcome !== 'reported') throw new Error(`The run ended as ${outcome}.`);
      const brain = exchanges.filter(({ request }) => isBrain(request)).map(promptTokens);
      const usd = sum(agents.map(({ costUsd }) => costUsd));
      results.push([
        tier,
        agents.length - 1,
        percent(brain[0] / tokens),
        percent(brain.at(-1) / tokens),
        `${(usd / readingAlone).toFixed(3)} ($${usd.toFixed(2)})`,
        `${cpuSeconds.toFixed(1)} s`,
        `${peakMiB.toFixed(0)} MiB`,
      ]);
    }
    return results;
  });
  console.log(
    `2,000 files, ${(tokens / 1e6).toFixed(1)} million tokens; the brain alone would pay $${readingAlone.toFixed(0)} to read them.\n`,
  );
  printTable(
    [
      'Workers’ tier',
      'Workers',
      'Brain’s first request',
      'All its reading',
      'Cost against the brain alone',
      'Fleet’s processor time',
      'Peak memory',
    ],
    rows,
  );
}
