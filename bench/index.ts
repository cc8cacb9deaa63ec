// npm run bench -- [NAME...] [upstream FOLDER...] [--bugs FOLDER] [--traces FOLDER] [--relay FOLDER] [--cases NAMES] [--run FOLDER] [--claude FILE] [--every] [--no-sandbox]
import { parseArgs } from 'node:util';

const BENCHMARKS = [
  'prefix',
  'traces',
  'evidence',
  'copy',
  'sandbox',
  'speed',
  'reading',
  'delegation',
  'editor',
  'verdict',
  'cost',
  'upstream',
  'trial',
  'running',
  'claude-code',
];

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    bugs: text,
    traces: text,
    relay: text,
    cases: text,
    run: text,
    reports: text,
    arm: text,
    claude: text,
    every: { type: 'boolean' },
    'no-sandbox': { type: 'boolean' },
  },
});
const names = positionals.slice(0, positionals.indexOf('upstream') + 1 || undefined);
const folders = positionals.slice(names.length);
const unknown = names.find((name) => !BENCHMARKS.includes(name));
if (unknown) throw new Error(`There is no benchmark "${unknown}". There are: ${BENCHMARKS.join(', ')}.`);

for (const name of names.length ? names : BENCHMARKS) {
  console.log(`\n## ${name}\n`);
  await (await import(`./${name}.ts`)).run({ ...values, folders });
}
