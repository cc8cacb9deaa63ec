// The brain's fixed prefix, system prompt plus tools, as the editor sends it.
import { Run } from '../src/fleet/run';
import { prefixTokens, startServer } from '../test/server';
import { say } from '../test/server/script';
import { hostFor } from '../test/support/host';
import { SHOP } from '../test/support/shop';
import { withProject } from './measure';
import { printTable } from './table';

export async function run() {
  const server = await startServer({ answer: () => say('Nothing to do.') });
  const rows = [];
  await withProject(SHOP, async ({ project, home }) => {
    for (const mode of ['fix', 'advise', 'orchestrate']) {
      const host = hostFor({ roots: [{ name: 'shop', folder: project }], home, server });
      await Run.start({ mode, problem: 'Anything?' }, { brain: 'claude-fable-5-2', budgetUsd: 2 }, host).idle;
      rows.push([mode, prefixTokens(server.exchanges.at(-1).request), 1200]);
    }
  });
  await server.close();
  printTable(['Mode', 'Prefix, tokens', 'Limit'], rows);
}
