// npm run bench -- [NAME...] [--bugs FOLDER] [--traces FOLDER] [--relay FOLDER] [--cases NAMES] [--run FOLDER]
import { parseArgs } from 'node:util';

const BENCHMARKS = ['prefix', 'traces', 'evidence', 'copy', 'speed', 'reading', 'delegation', 'editor', 'cost'];

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { bugs: text, traces: text, relay: text, cases: text, run: text },
});
const unknown = positionals.find((name) => !BENCHMARKS.includes(name));
if (unknown) throw new Error(`There is no benchmark "${unknown}". There are: ${BENCHMARKS.join(', ')}.`);

for (const name of positionals.length ? positionals : BENCHMARKS) {
  console.log(`\n## ${name}\n`);
  await (await import(`./${name}.ts`)).run(values);
}
