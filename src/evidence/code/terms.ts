const WORD = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]+|[A-Za-z_$][\w$]{1,60}/gu;
const PART = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g;
const FILLER = new Set(
  `a about after all also an and any are as at back be because been before but by can come could do does each else even
  for from get give has have how if in instead into is it its just like me my no not now of on one only other our out
  same should so some still than that the their them then there these they this those to up us use want was we were what
  when where which while who why will with would you your
  actual async await const def expected fail false function let new null ok return self true undefined var`.split(
    /\s+/,
  ),
);
const TEST_WORDS = /\b(?:assert(?:\.?\w+)?|Assertion\w+|expect|to(?:Be|\w*Equal)\w*|test|it)\b/g;

/** `parses`, `parsed` and `parsing` all become `pars`, which is also how each of them begins. */
const stem = (word: string): string => word.replace(/(?<=...)(?:ies|ied|ing|ed|es|(?<!s)s|e|y)$/, '');

/** The terms of one word: its parts, and the whole where it has several. Chinese has no spaces, so it goes by pairs. */
function termsOfWord(word: string): string[] {
  if (word.charCodeAt(0) > 0x7f) return Array.from({ length: word.length - 1 }, (_, at) => word.slice(at, at + 2));
  const parts = (word.match(PART) ?? []).map((part) => part.toLowerCase());
  const terms = parts.filter((part) => part.length > 1).map(stem);
  return parts.length > 1 ? [...terms, word.toLowerCase().replace(/^[_$]+/, '')] : terms;
}

/** How often a text uses each term. Prose and code yield the same terms, so that one can be searched by the other. */
export const countTerms = (text: string): Map<string, number> => countTermsOfEach([text])[0]!;

/** Texts from one project share most of their words, so each word is taken apart once. */
export function countTermsOfEach(texts: string[]): Map<string, number>[] {
  const known = new Map<string, string[]>();
  return texts.map((text) => {
    const counts = new Map<string, number>();
    for (const word of text.match(WORD) ?? []) {
      if (!known.has(word)) known.set(word, termsOfWord(word));
      for (const term of known.get(word)!) counts.set(term, (counts.get(term) ?? 0) + 1);
    }
    return counts;
  });
}

/** The terms to look for, each with its weight. */
export type Query = Map<string, number>;

/** A term weighs as much as all the texts that use it. */
export function queryOf(texts: { text: string; weight: number }[]): Query {
  const query: Query = new Map();
  for (const { text, weight } of texts) {
    // `before` is filler, but `node.before(other)` names a function.
    const telling = text
      .replace(/(?<![\w.])[A-Za-z]+(?![\w(])/g, (word) => (FILLER.has(word.toLowerCase()) ? '' : word))
      .replace(TEST_WORDS, '');
    for (const term of countTerms(telling).keys()) query.set(term, (query.get(term) ?? 0) + weight);
  }
  return query;
}

/** What is wrong, without the example and the circumstances: a report's first sentence, and the failing test's name. */
export const headlineOf = (report: string, testName = ''): Query =>
  queryOf([{ text: `${report.split(/\n|\. |。/, 1)[0]} ${testName}`, weight: 1 }]);

/** Half of what is usual for prose: a long function is also the likelier to hold a fault. */
const LENGTH_DISCOUNT = 0.35;

/** BM25: how well each document answers the query. Rare terms count most, and long documents are discounted. */
export function relevance(query: Query, documents: Map<string, number>[], lengths = documents.map(total)): number[] {
  const averageLength = lengths.reduce((sum, length) => sum + length, 0) / lengths.length || 1;
  const holders = new Map<string, number>();
  for (const document of documents) {
    for (const term of document.keys()) if (query.has(term)) holders.set(term, (holders.get(term) ?? 0) + 1);
  }
  return documents.map((document, position) => {
    const damping = 1.2 * (1 - LENGTH_DISCOUNT + (LENGTH_DISCOUNT * lengths[position]!) / averageLength);
    let score = 0;
    for (const [term, count] of document) {
      const weight = query.get(term);
      if (weight) score += (weight * Math.log(1 + documents.length / holders.get(term)!) * count) / (count + damping);
    }
    return score;
  });
}

const total = (counts: Map<string, number>): number => [...counts.values()].reduce((sum, count) => sum + count, 0);
