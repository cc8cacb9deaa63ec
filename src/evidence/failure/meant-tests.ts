import { readFailedTests, splitReport, type FailedTest } from '../../runners/failed-tests';

/** Past this many failures, or this much of one, the rest is not compared. */
const MAX_COMPARED = 200;
const MAX_CHARACTERS = 20_000;
/** What naming a test counts for, against 1 for a phrase that only its failure holds. */
const NAMED = 3;

/**
 * The failures that the user points at, by name, message or frames: all of them, unless something tells them apart.
 * Each pointer chooses among those that the ones before it left.
 */
export function meantTests(failed: FailedTest[], output: string, pointers: string[]): FailedTest[] {
  if (failed.length < 2) return failed;
  const { failures } = splitReport(output, failed);
  const phrases = new Map<FailedTest | undefined, Set<string>>();
  for (const { test, text } of failures.slice(0, MAX_COMPARED))
    phrases.set(test, new Set([...(phrases.get(test) ?? []), ...phrasesOf(text)]));

  return pointers.reduce((tests, pointer) => {
    const reported = new Set(readFailedTests(pointer).map(({ name }) => name));
    const quoted = tests.filter(({ name }) => reported.has(name));
    if (quoted.length) return quoted;

    // Of two titles that the text holds, one within the other, the longer is meant.
    const naming = ({ title }: FailedTest): number => (pointer.includes(title) ? NAMED - 1 / title.length : 0);
    const scores = new Map(tests.map((test) => [test, naming(test)]));
    const compared = tests.filter((test) => phrases.has(test));
    for (const phrase of new Set(phrasesOf(pointer))) {
      const holders = compared.filter((test) => phrases.get(test)!.has(phrase));
      for (const test of holders) scores.set(test, scores.get(test)! + 1 / holders.length);
    }
    const best = [...scores.values()].reduce((a, b) => Math.max(a, b));
    return tests.filter((test) => scores.get(test) === best);
  }, failed);
}

/** Every three words in a row. A place is one too, however it is printed: `due.py:3` and `"due.py", line 3`. */
function phrasesOf(text: string): string[] {
  const words = text.slice(0, MAX_CHARACTERS).match(/\b(?!line\b)\w+|\p{L}(?<!\w)/gu) ?? [];
  return words.slice(2).map((word, at) => `${words[at]} ${words[at + 1]} ${word}`);
}
