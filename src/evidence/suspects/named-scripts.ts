import type { Sources } from '../code/source';
import { countTerms } from '../code/terms';

const SCRIPT = /example|demo|sample|script|bench|repro/i;
const FILE_NAME = /\w\.[a-z]{1,4}\b(?![(.])/;
const CALL = /[\w$]{3,}(?=\()/g;
const MAX_SCRIPTS = 2;
/** A longer file calls too much to point anywhere. */
const MAX_LINES = 80;

/**
 * The names called by the short scripts and examples that a report names, as `node try.js` does by path and
 * `cargo run --example tour` by folder and name. Without a run, they are the best sign of what the user ran.
 */
export async function calledByNamedScripts(report: string, sources: Sources): Promise<Set<string>> {
  if (!SCRIPT.test(report) && !FILE_NAME.test(report)) return new Set();
  const words = new Set(report.match(/[\w.-]*\w/g));
  const terms = countTerms(report);
  const isSpelledOut = (file: string): boolean =>
    [...countTerms(file.replace(/\.\w+$/, '')).keys()].every((term) => terms.has(term));
  const files = (await sources.project.files()).filter(
    (file) => words.has(file) || (SCRIPT.test(file) && isSpelledOut(file)),
  );
  const scripts = await Promise.all(files.slice(0, MAX_SCRIPTS).map((file) => sources.open(file)));
  return new Set(
    scripts.flatMap((script) => {
      if (!script || script.lines.length > MAX_LINES) return [];
      const calls = script.lines.join('\n').match(CALL) ?? [];
      return calls.filter((called) => !script.definitions.some(({ name }) => name === called));
    }),
  );
}
