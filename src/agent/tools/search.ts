import { existsSync } from 'node:fs';
import picomatch from 'picomatch';
import * as z from 'zod';
import type { Draft } from '../../draft/draft';
import { pathMatcher, search, type Hit } from '../../draft/search';
import { holds } from '../../evidence/code/source';
import { toAbsolute } from '../../project/roots';
import { isTestFile } from '../../runners/test-files';
import { tool, type Tool } from '../tool';
import { hasSeen } from './seen';

const MAX_HITS = 25;
/** So that a flood of hits in tests does not crowd out those in the product. */
const MAX_SORTED_HITS = 150;
const MAX_ASIDE_FILES = 4;
const MAX_LINE_LENGTH = 120;
const ILLUSTRATION = /(^|\/)_?(docs?|examples?|bench(es|marks?))\/|\.(mdx?|rst)$/;
const INLINE_TESTS = /^#\[cfg\(test\)]\s+mod \w+ \{$[^]*?^}/gm;

export function searchTool(draft: Draft): Tool {
  const input = z.object({ pattern: z.string().min(1), in: z.string().optional() });
  const find = tool(
    'search',
    'Regex, optionally in a path or glob.',
    input,
    async ({ pattern, in: within = '' }, { agent, thread }) => {
      await draft.seekRelease(thread, within);
      const { state } = draft.log;
      // Only in a diagnosis is it the product's code that is sought.
      const isTerse = state.agent(agent).role === 'brain' && state.task.mode === 'fix';
      const limit = isTerse ? MAX_SORTED_HITS : MAX_HITS;
      const found = await search(draft, agent, pattern, within, limit + 1);
      const [wanted, aside] = isTerse ? await productFirst(draft, found) : [found, []];
      const hits = wanted.slice(0, MAX_HITS);
      const isKnown = ({ file, line, text }: Hit): boolean => isTerse && hasSeen(state.agent(agent), file, line, text);
      const lines = byFile(hits).flatMap(([file, own]) => {
        const known = own.filter(isKnown).map(({ line }) => line);
        const heading = known.length ? `${file} (as read: ${known.join(', ')})` : file;
        return [heading, ...own.filter((hit) => !isKnown(hit)).map(shown)];
      });
      if (aside.length) lines.push(`Also in tests, docs or examples: ${placesOf(aside)}`);
      if (wanted.length > MAX_HITS || found.length > limit) lines.push('(There are more. Narrow the search.)');
      return lines.join('\n') || ((await holdsFiles(draft, within)) ? 'No match.' : `There is no ${within} to search.`);
    },
  );
  return { ...find, onlyLooks: true };
}

const byFile = (hits: Hit[]): [string, Hit[]][] =>
  [...new Set(hits.map(({ file }) => file))].map((file) => [file, hits.filter((hit) => hit.file === file)]);

/** The hits in the product's code, and the rest. With none in the product, the rest is what was sought. */
async function productFirst(draft: Draft, hits: Hit[]): Promise<[wanted: Hit[], aside: Hit[]]> {
  const wanted: Hit[] = [];
  for (const [file, own] of byFile(hits).filter(([file]) => !isTestFile(file) && !ILLUSTRATION.test(file))) {
    // Rust keeps its tests beside the code.
    const text = (file.endsWith('.rs') && (await draft.read(file))?.lines.join('\n')) || '';
    const lineAt = (offset: number): number => text.slice(0, offset).split('\n').length;
    const tests = [...text.matchAll(INLINE_TESTS)].map(({ index, 0: { length } }) => ({
      startLine: lineAt(index),
      endLine: lineAt(index + length),
    }));
    wanted.push(...own.filter(({ line }) => !tests.some((range) => holds(range, line))));
  }
  return wanted.length ? [wanted, hits.filter((hit) => !wanted.includes(hit))] : [hits, []];
}

/** The first of each file, and how many follow it. */
function placesOf(hits: Hit[]): string {
  const places = byFile(hits).map(
    ([file, [first, ...more]]) => `${file}:${first!.line}${more.length ? ` +${more.length}` : ''}`,
  );
  const left = places.splice(MAX_ASIDE_FILES).length;
  return [...places, ...(left ? [`${left} more files`] : [])].join(', ');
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
