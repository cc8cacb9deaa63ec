import { existsSync } from 'node:fs';
import picomatch from 'picomatch';
import * as z from 'zod';
import type { Draft } from '../../draft/draft';
import { pathMatcher, search, type Hit } from '../../draft/search';
import { toAbsolute } from '../../project/roots';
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
      const lines = hits
        .slice(0, MAX_HITS)
        .flatMap((hit, index) => (hit.file === hits[index - 1]?.file ? [shown(hit)] : [hit.file, shown(hit)]));
      if (hits.length > MAX_HITS) lines.push('(There are more. Narrow the search.)');
      return lines.join('\n') || ((await holdsFiles(draft, within)) ? 'No match.' : `There is no ${within} to search.`);
    },
  );
  return { ...find, onlyLooks: true };
}

/** Of a long line, the part that holds the match. */
function shown({ line, column, text }: Hit): string {
  const start = text.length > MAX_LINE_LENGTH && column > MAX_LINE_LENGTH * 0.7 ? column - MAX_LINE_LENGTH / 3 : 0;
  return `${line}${start ? `:${column} …` : ' '}${text.slice(start, start + MAX_LINE_LENGTH)}`;
}

async function holdsFiles({ project, entries }: Draft, within: string): Promise<boolean> {
  if ([...(await project.files()), ...entries.map(({ path }) => path)].some(pathMatcher(within))) return true;
  // What git ignores is in no list, and is searched when it is named.
  const { base, isGlob } = picomatch.scan(within);
  const named = base && toAbsolute(project.roots, base);
  return !!named && existsSync(named) && (!isGlob || !(await project.files()).some(pathMatcher(base)));
}
