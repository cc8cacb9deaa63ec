import type { Project } from '../../project/project';
import { isTestFile } from '../../runners/test-files';
import type { Sources } from './source';
import { countTerms, countTermsOfEach, relevance, type Query } from './terms';

const NOT_CODE =
  /\.(mdx?|rst|txt|adoc|lock|map|snap|svg|csv|tsv|log|pot?|d\.[cm]?ts|min\.\w+)$|[-.]lock\.\w+$|(^|\/)([A-Z]+|package\.json|\.[^/]*)$/;
const TEST_DATA = /(^|\/)(_*(fixtures?|mocks|snapshots)_*|test_?data)\//;
const ASIDE =
  /(^|\/)_?(docs?|examples?|demos?|bench\w*|fuzz|scripts|website|vendor|third_party|\.github)\/|\.(json|ya?ml|toml|html|xml|pyi)$/;
/** These repeat the commands that reports quote, so they are found only by a word of their path. */
const PIPELINE = /(^|\/)\.(github|circleci|buildkite)\//;

const MAX_TERMS = 40;
const MAX_HITS = 40_000;
const MAX_ROUNDS = 4;
const EACH_MATCH = ['--fixed-strings', '--ignore-case', '--only-matching', '--null', '--max-filesize=1M'];

/** Whether a fault could be in this file. */
export const isProductCode = (file: string): boolean =>
  !NOT_CODE.test(file) && !TEST_DATA.test(file) && !isTestFile(file);

/** Whether a file is beside the product's code: a fault may be there, but seldom is. */
export const isAside = (file: string): boolean => ASIDE.test(file);

/** The wanted files that match the query, best first. */
export async function searchFiles(
  { project, signal }: Pick<Sources, 'project' | 'signal'>,
  query: Query,
  isWanted = isProductCode,
): Promise<string[]> {
  const heaviest = [...query].sort(([a, weightA], [b, weightB]) => weightB - weightA || b.length - a.length);
  const terms = heaviest.map(([term]) => term).filter((term) => term.length > 2 || /\W/.test(term));
  const hits = await findTerms(project, terms.slice(0, MAX_TERMS), signal);
  for (const [file, bytes] of project.unsaved) hits.set(file, countTerms(bytes.toString()));

  const files = [...hits.keys()].filter(isWanted).sort();
  const sameLength = files.map(() => 1);
  const texts = files.map((file) => hits.get(file)!);
  const byText = relevance(query, texts, sameLength);
  const byPath = relevance(query, countTermsOfEach(files), sameLength);
  return files
    .map((file, at) => ({ file, score: (byText[at]! + 3 * byPath[at]!) * (isAside(file) ? 0.3 : 1) }))
    .filter(({ file, score }, at) => score > 0 && (byPath[at]! > 0 || !PIPELINE.test(file)))
    .sort((a, b) => b.score - a.score)
    .map(({ file }) => file);
}

type Hits = Map<string, Map<string, number>>;

/**
 * How often each file holds each term. A search that floods is given up early and begun again without the terms that
 * flooded it: they are too common here to point anywhere.
 */
async function findTerms(project: Project, terms: string[], signal: AbortSignal, round = 1): Promise<Hits> {
  const hits: Hits = new Map();
  if (!terms.length) return hits;
  // At one place ripgrep reports the first pattern that matches, so a whole name goes before its parts.
  const patterns = terms.toSorted((a, b) => b.length - a.length).map((term) => `--regexp=${term}`);
  const totals = new Map<string, number>();
  let count = 0;
  for await (const line of project.grep([...EACH_MATCH, ...patterns])) {
    signal.throwIfAborted();
    const [file = '', match] = line.split('\0');
    const term = match?.toLowerCase();
    if (!term) continue;
    if (!hits.has(file)) hits.set(file, new Map());
    hits.get(file)!.set(term, (hits.get(file)!.get(term) ?? 0) + 1);
    totals.set(term, (totals.get(term) ?? 0) + 1);
    if (++count === MAX_HITS) break;
  }
  const rare = terms.filter((term) => (totals.get(term) ?? 0) < MAX_HITS / 100);
  return count < MAX_HITS || !rare.length || round === MAX_ROUNDS ? hits : findTerms(project, rare, signal, round + 1);
}
