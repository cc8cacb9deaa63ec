// Stands in for the models on the project in demo/project. It shows Fleet's machinery, and nothing about any model.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isBrain, textOf, turnsOf } from '../test/server/prompt';
import { call, lastText, say } from '../test/server/script';

export const SAMPLE = join(import.meta.dirname, 'project');

/** What `npm test` prints in the sample until it is fixed. */
export const SAMPLE_ERROR = "Cannot read properties of undefined (reading 'dollars')";

const inCents = (text) => text.replaceAll('dollars', 'cents');
const tableInCents = (text) => inCents(text).replace(/(?<=cents: )[\d.]+/g, (dollars) => Math.round(dollars * 100));
const original = (path) => readFileSync(join(SAMPLE, path), 'utf8');

const RENAMED = ['balances', 'budget', 'expenses', 'instalments', 'report', 'settle', 'spending', 'statement'].map(
  (name) => `src/${name}.js`,
);

/** The two workers' assignments. Their files are separate, so they work side by side. */
const CREW = [
  {
    tier: 'routine',
    conclusion: 'Amounts are read as whole cents and printed as dollars. Shares now add up to the expense exactly.',
    changes: [
      {
        at: 'src/money.js',
        what: 'Parse amounts and round tips to whole cents, and format from cents.',
        why: 'Whole numbers add and subtract exactly, and fractions of a dollar do not.',
        fix: (text) =>
          inCents(text)
            .replace('in cents', 'in whole cents')
            .replace('Number(text)', 'Math.round(Number(text) * 100)')
            .replace('cents.toFixed', '(cents / 100).toFixed')
            .replace('(cents * percent) / 100', 'Math.round((cents * percent) / 100)'),
      },
      {
        at: 'src/shares.js',
        what: 'Share out whole cents, giving the odd ones to the first people named.',
        why: 'Shares must add up to the expense exactly, or debts and credits never cancel.',
        fix: (text) =>
          inCents(text)
            .replace('by weight.', 'by weight. The first people named take the odd cents.')
            .replace(
              '  return people.map(({ name, weight }) => ({ name, cents: (cents * weight) / whole }));',
              [
                '  const shares = people.map(({ name, weight }) => ({ name, cents: Math.floor((cents * weight) / whole) }));',
                '  const odd = shares.reduce((left, share) => left - share.cents, cents);',
                '  for (const share of shares.slice(0, odd)) share.cents += 1;',
                '  return shares;',
              ].join('\n'),
            ),
      },
      {
        at: 'src/cash.js',
        what: 'Give the notes and coins in cents, and count them out in cents.',
        why: 'Taking a quarter from $0.30 leaves just under a nickel.',
        fix: tableInCents,
      },
      {
        at: 'src/exchange.js',
        what: 'Give the rates in cents, and round the result to a whole cent.',
        why: 'An exchange is the other way for a fraction of a cent to come in.',
        fix: (text) => tableInCents(text).replace('amount * cents', 'Math.round((amount * cents) / 100)'),
      },
    ],
  },
  {
    tier: 'mechanical',
    conclusion: 'Renamed dollars to cents in all eight files. No logic changed.',
    changes: RENAMED.map((at) => ({
      at,
      what: `Rename dollars to cents in ${at}.`,
      why: 'Amounts are whole cents now, and the name must say so.',
      fix: inCents,
    })),
  },
];

const CHANGES = CREW.flatMap(({ changes }) => changes);

/** The text of each file once every hunk is accepted. */
export const FIXED_SAMPLE = Object.fromEntries(CHANGES.map(({ at, fix }) => [at, fix(original(at))]));

const SPEC = {
  cause: 'Money is held as fractions of a dollar, so debts and credits differ by a rounding error and never cancel.',
  chain: [
    'src/money.js:4 An amount becomes a floating-point number of dollars.',
    'src/shares.js:4 A third of $100.00 has no exact value, so the balances do not sum to zero.',
    'src/settle.js:7 A sliver of debt is left when the last creditor has been paid.',
    'src/settle.js:9 The loop goes round again, and there is no creditor to read.',
  ],
  assignments: CREW.map(({ tier, changes }) => ({
    tier,
    changes: changes.map(({ at, what, why }) => ({ at, what, why })),
  })),
  checks: [{ command: 'npm test', failsWith: "reading 'dollars'" }],
};

const ONLY_A_SCRIPT =
  'This is a script, not a model. It can only fix the failing test in the untouched sample: run `npm test`, select the error, right-click and choose Diagnose with Fleet. For anything else, set `ANTHROPIC_API_KEY` and run `npm start` again.';

const callsIn = (request) =>
  turnsOf(request).flatMap(({ blocks }) => blocks.filter(({ type }) => type === 'tool_use').map(({ name }) => name));

const showsWhole = (text, path) =>
  original(path)
    .trimEnd()
    .split(/\r?\n/)
    .every((line) => text.includes(line.trim()));

function brain(request) {
  const told = lastText(request);
  const previous = callsIn(request).at(-1);
  const isOpening = turnsOf(request).length === 1 && request.tools.some(({ name }) => name === 'spec');
  if (isOpening && told.includes("reading 'dollars'")) return call('read', { places: CHANGES.map(({ at }) => at) });
  if (previous === 'read' && CHANGES.every(({ at }) => showsWhole(told, at))) return call('spec', SPEC);
  if (previous === 'spec' && CREW.every(({ conclusion }) => told.includes(conclusion))) {
    return call('review', {
      note: 'Every amount is whole cents from parsing to printing, so balances cancel exactly.',
    });
  }
  return say(ONLY_A_SCRIPT);
}

function worker(request) {
  const brief = textOf(turnsOf(request)[0].blocks);
  const assignment = CREW.find(({ changes }) => brief.includes(changes[0].what));
  if (!assignment || callsIn(request).length) return say(ONLY_A_SCRIPT);
  const edits = assignment.changes.map(({ at }) => ({ at, old: original(at), new: FIXED_SAMPLE[at] }));
  return call('edit', { edits, done: assignment.conclusion });
}

/** An `answer` for the local server. It goes by each request alone, so any number of runs can use it. */
export const sampleScript = (request) => (isBrain(request) ? brain(request) : worker(request));
