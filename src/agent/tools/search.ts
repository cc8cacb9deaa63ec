import * as z from 'zod';
import type { Draft } from '../../draft/draft';
import { search } from '../../draft/search';
import { tool, type Tool } from '../tool';

const MAX_HITS = 25;
const MAX_LINE_LENGTH = 120;

export function searchTool(draft: Draft): Tool {
  const input = z.object({ pattern: z.string().min(1), in: z.string().optional() });
  const find = tool(
    'search',
    'Regex, optionally in a path or glob.',
    input,
    async ({ pattern, in: within = '' }, { agent, thread }) => {
      await draft.seekRelease(thread, within);
      const hits = await search(draft, agent, pattern, within, MAX_HITS + 1);
      const lines = hits.slice(0, MAX_HITS).flatMap(({ file, line, text }, index) => {
        const hit = `${line} ${text.slice(0, MAX_LINE_LENGTH)}`;
        return file === hits[index - 1]?.file ? [hit] : [file, hit];
      });
      if (hits.length > MAX_HITS) lines.push('(There are more. Narrow the search.)');
      return lines.join('\n') || 'No match.';
    },
  );
  return { ...find, onlyLooks: true };
}
