import { expect, test } from 'vitest';
import { linkCitations } from '../../src/reading/citations';
import { QuotationCheck } from '../../src/reading/quotation-check';

const TEXTS = {
  'docs/a.md':
    '# Logs\n\nLogs are **kept** for\nnine years, and it’s "final".\n\n| Backups | 190 days |\nWe can\'t wait.\n',
  'docs/b.md': 'Tickets go after a month.\n',
  '文档/政策.md': '# 政策\n日志保留九年，\n不得删除。\n',
  'docs/scan.pdf': undefined,
};
const files = Object.keys(TEXTS);
const material = {
  files,
  text: async (source) => TEXTS[source] ?? Promise.reject(new Error('it has no text')),
};
const check = async (text, known?) =>
  (await new QuotationCheck(material, files).inText(text, known)).map(({ result, place }) =>
    [result, place && `${place.source}:${place.line}`].filter(Boolean).join(' '),
  );

const LAYOUTS = [
  'docs/a.md: "%"',
  '"%" (docs/a.md)',
  '"%" (a.md:1)',
  '## docs/a.md\n\n- "%"',
  '**a.md**\n1. “%” is too long',
  '| docs/a.md | "%" | too long |',
  '| File | Quote |\n|---|---|\n| docs/a.md | % |',
  '|docs/a.md|"%"|',
  '据docs/a.md所述「%」，过长',
  '它说"%"所以过长',
  '『%』',
  'a.md sagt „%“.',
  'a.md sagt »%«.',
  'a.md dit « % ».',
  "It's a.md's '%' that is wrong",
  'The users’ a.md has ‘%’',
  '> %\n> — docs/a.md',
  '> % [docs/a.md:3]',
  '> "%" (docs/a.md)',
  '> docs/a.md: "%"',
  'docs/a.md:\n```\n%\n```',
  'It has `%` [docs/a.md:3].',
  'It has *%* [docs/a.md:3].',
  '**"%"** with no source',
  'docs/a.md: "%',
];

test.for(LAYOUTS)('a quotation is looked up when it is written as %j', async (layout) => {
  expect(await check(layout.replace('%', 'kept for nine years'))).toEqual(['found docs/a.md:3']);
  expect(await check(layout.replace('%', 'kept for ten years'))).toEqual(['notFound']);
});

test.for([
  ['"logs are kept for nine years."', 'found docs/a.md:3'],
  ['"Logs are … nine years"', 'found docs/a.md:3'],
  ['"Logs are kept\nfor nine years"', 'found docs/a.md:3'],
  ['"and it\'s "final"" it says', 'found docs/a.md:4'],
  ['| a.md | "Backups \\| 190 days" |', 'found docs/a.md:6'],
  ['政策.md：“日志保留九年,不得删除”', 'found 文档/政策.md:2'],
  ['政策.md：“日志保留十年”', 'notFound'],
  ['"90 days"', 'notFound'],
  ['"We can"', 'notFound'],
  ['"nine years … Logs are"', 'notFound'],
  ['"it\'s "final" and more"', 'notFound'],
  ['docs/b.md: "nine years"', 'notFound docs/a.md:4'],
  ['docs/scan.pdf: "nine years"', 'unchecked'],
])('typography may differ, and neither words nor source: %j', async ([text, expected]) => {
  expect(await check(text)).toEqual([expected]);
});

test('each of several quotations on a line is looked up', async () => {
  expect(await check('a.md has "nine years" and "for ever", but b.md "after a month".')).toEqual([
    'found docs/a.md:4',
    'notFound',
    'found docs/b.md:1',
  ]);
});

test('apostrophes, inches, names and code are no quotations', async () => {
  const text = `It's the users' 5" disk from the '90s, in "docs/a.md". See \`x = "y"\`.\nRun \`npm run it now\`, *if you like*.`;
  expect(await check(text.replace(' See', '\nSee'))).toEqual([]);
});

test('words that a worker invented are looked up even where nothing sets them off', async () => {
  expect(await check('Logs are sold to others [docs/a.md:3].', ['Logs are sold to others.'])).toEqual(['notFound']);
});

const [A, B] = ['[docs/a.md:3](docs/a.md#L3)', '[docs/b.md:1](docs/b.md#L1)'];
test.for([
  ['[docs/a.md:3, docs/b.md:1]', `${A}, ${B}`],
  ['[a.md:3; b.md:L1]', `${A}, ${B}`],
  ['【docs/a.md：3，docs/b.md：1】', `${A}, ${B}`],
  ['[docs/a.md:3 and docs/b.md:1]', `${A}, ${B}`],
  ['[docs/b.md:1, docs/a.md:3, 4–6]', `${B}, ${A}, [docs/a.md:4-6](docs/a.md#L4)`],
  ['[docs/a.md:3, c.md:2]', `${A}, \`c.md:2\` (no such place)`],
  ['[docs/a.md:99]', '`docs/a.md:99` (no such place)'],
  ['[docs/scan.pdf:2]', '`docs/scan.pdf:2` (not read)'],
  ['[10:30] [1, 2] [note: 3]', '[10:30] [1, 2] [note: 3]'],
])('the citation %s', async ([text, expected]) => {
  expect(await linkCitations(material, text)).toBe(expected);
});
