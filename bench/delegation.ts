// What a crew saved in one stored run, against the brain writing the same edits itself.
import { NO_USAGE } from '../src/models/ledger';
import { costOf } from '../src/models/prices';
import { CLAUDE_MODELS } from '../src/providers/anthropic/models';
import { RunLog } from '../src/runs/log';
import { countTokens } from '../test/server';
import { eventsOf, lastEvent } from '../test/support/events';
import { printTable, sum } from './table';

export function run({ run: folder }) {
  if (!folder) return console.log('Skipped: it needs --run, the folder of a stored run that had workers.');
  const log = RunLog.open(folder);
  const { price } = eventsOf(log, 'started')[0].brain;
  const [brain, workers] = [true, false].map((isBrain) =>
    eventsOf(log, 'replied').filter(({ agent }) => (agent === 'brain') === isBrain),
  );
  const planning = brain.filter(({ at }) => at < workers[0].at);
  const edits = workers.flatMap(({ blocks }) => blocks.filter(({ name }) => name === 'edit'));
  const usd = (replies) => sum(replies.map((reply) => reply.usd));

  // Alone, the brain reads what it read here, and writes the workers' edits in place of its brief. It reviews nothing.
  const written = sum(edits.map(({ input }) => countTokens(JSON.stringify(input.edits))));
  const least = usd(planning) + costOf({ ...NO_USAGE, output: written - planning.at(-1).usage.output }, price);
  // To write those edits it would have to read some of what the workers read, and at most all of it.
  const heard = [...eventsOf(log, 'told'), ...eventsOf(log, 'called')].filter(({ agent }) => agent !== 'brain');
  const most = least + costOf({ ...NO_USAGE, cacheWrite: sum(heard.map(({ text }) => countTokens(text))) }, price);
  const lines = sum(lastEvent(log, 'proposed').files.flatMap(({ hunks }) => hunks.map(({ added }) => added)));
  console.log(`${lines} lines written. The brain alone: $${least.toFixed(3)} to $${most.toFixed(3)}, modelled.\n`);
  printTable(
    ['Workers priced as', 'Reading and brief', 'Workers', 'Review', 'Against the brain alone'],
    ['claude-sonnet-5-6', 'claude-haiku-5-5'].map((model) => {
      const parts = [
        usd(planning),
        sum(workers.map(({ usage }) => costOf(usage, CLAUDE_MODELS.get(model).price))),
        usd(brain) - usd(planning),
      ];
      const ratios = [most, least].map((alone) => (sum(parts) / alone).toFixed(2));
      return [model, ...parts.map((part) => `$${part.toFixed(3)}`), ratios.join(' to ')];
    }),
  );
}
