// A hunk lands where it was meant, or is a conflict, whatever the user does to look-alike code meanwhile.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { carryOver } from '../../src/draft/carry-over';
import { splice } from '../../src/draft/hunks';

/** How a named unit of code is written: the lines before its statements, each statement, and the lines after. */
const STYLES = {
  braces: { open: (name) => [`function ${name}(items) {`], line: (text) => `  ${text};`, close: ['}', ''] },
  ownLineBraces: { open: (name) => [`int ${name}()`, '{'], line: (text) => `\t${text};`, close: ['}'] },
  longSignatures: { open: (name) => [`def ${name}(`, '    items,', '):'], line: (text) => `    ${text}`, close: [''] },
  methods: { top: ['class Cart:'], open: (name) => [`  def ${name}():`], line: (text) => `    ${text}`, close: [''] },
  tests: { open: (name) => [`test('${name}', () => {`], line: (text) => `  ${text};`, close: ['});'] },
  records: { top: ['['], open: (name) => ['  {', `    "${name}",`], line: (text) => `    "${text}",`, close: ['  },'] },
  sections: { open: (name) => [`[${name}]`], line: (text) => text, close: [''] },
};

/** Few statements, so that look-alikes are everywhere. */
const statement = fc.constantFrom('let sum = 0', 'sum += price', 'log(sum)', 'return sum');
const index = fc.nat(11);
const step = fc.tuple(fc.constantFrom('copy', 'duplicate', 'swap', 'move', 'rename', 'add', 'edit'), index, index);
const story = fc.record({
  style: fc.constantFrom(...Object.keys(STYLES)),
  bodies: fc.array(fc.array(statement, { minLength: 3, maxLength: 5 }), { minLength: 1, maxLength: 4 }),
  areAlike: fc.boolean(),
  hunk: fc.tuple(index, index, fc.nat(2)),
  steps: fc.array(step, { minLength: 1, maxLength: 4 }),
});

/** Each line knows which one of the first text it is, or is a copy of, and which unit it stands in. */
function render({ top = [], open, line, close }, units) {
  const plain = (text) => ({ text });
  return [
    ...top.map(plain),
    ...units.flatMap(({ name, body }) => [
      ...open(name).map(plain),
      ...body.map(({ text, id }) => ({ text: line(text), id, name })),
      ...close.map(plain),
    ]),
  ];
}

function act(units, [kind, first, second], turn) {
  const [at, to] = [first % units.length, second % units.length];
  const unit = units[at];
  const copyAs = (name) => units.splice(second % (units.length + 1), 0, { name, body: [...unit.body] });
  ({
    copy: () => copyAs(`copy${turn}`),
    duplicate: () => copyAs(unit.name),
    swap: () => ([units[at], units[to]] = [units[to], unit]),
    move: () => units.splice(to, 0, ...units.splice(at, 1)),
    rename: () => (unit.name = `renamed${turn}`),
    add: () => unit.body.splice(second % (unit.body.length + 1), 0, { text: `note(${turn})` }),
    edit: () => (unit.body[second % unit.body.length] = { text: `mine(${turn})` }),
  })[kind]();
}

/** Plays a story. Gives the line that the hunk then lands on, if any, and what it was meant for. */
function play({ style, bodies, areAlike, hunk: [which, where, removed], steps }) {
  const units = bodies.map((body, n) => ({
    name: `unit${n}`,
    body: (areAlike ? bodies[0] : body).map((text, line) => ({ text, id: `${n}.${line}` })),
  }));
  const target = units[which % units.length];
  const { name } = target;
  const { id } = target.body[where % (target.body.length - 1)];
  const before = render(STYLES[style], units);
  steps.forEach((each, turn) => act(units, each, turn));
  const after = render(STYLES[style], units);
  const raw = (lines) => lines.map(({ text }) => `${text}\n`);
  const start = before.findIndex((line) => line.id === id);
  const [{ fitted }] = carryOver([{ start, removed, lines: ['fixed\n'] }], raw(before), raw(after));
  // Nothing tells a unit from a copy that has its name.
  return { landed: fitted && after[fitted.start], id, names: [name, target.name] };
}

test('a hunk never lands in a look-alike, however code is copied, swapped, moved, renamed and edited', () => {
  const landsRight = (played) => {
    const { landed, id, names } = play(played);
    return !landed || (landed.id === id && names.includes(landed.name));
  };
  fc.assert(fc.property(story, landsRight), { seed: 15, numRuns: 5000 });
});

test('a hunk follows its function through any copying, swapping and moving', () => {
  const named = story.map((played) => ({
    ...played,
    steps: played.steps.filter(([kind]) => ['copy', 'swap', 'move'].includes(kind)),
    hunk: played.hunk.with(2, 1),
  }));
  const follows = (played) => {
    fc.pre(!['records', 'sections'].includes(played.style));
    const { landed, id, names } = play(played);
    expect(landed).toMatchObject({ id, name: names[0] });
  };
  fc.assert(fc.property(named, follows), { seed: 15, numRuns: 500 });
});

const TOTAL = 'function total(items) {\n  let sum = 0;\n  sum += price;\n  return sum;\n}\n';
const OTHER = TOTAL.replace('total', 'other');
const COMMENTED = TOTAL.replace('  let', '// Mine.\n  let');

/** The user's text with the hunk for `total` in it, or undefined for a conflict. */
function accept(mine) {
  const lines = (text) => text.match(/.*\n/g);
  const [{ fitted }] = carryOver([{ start: 2, removed: 1, lines: ['  FIXED;\n'] }], lines(TOTAL), lines(mine));
  return fitted && splice(lines(mine), [fitted]).join('');
}

test.for([
  ['a renamed copy below, and a comment', '', COMMENTED, OTHER],
  ['a renamed copy above', OTHER, TOTAL, ''],
  ['a new name', '', OTHER, ''],
  ['a new parameter, beside a copy', OTHER, TOTAL.replace('items', 'items, tax').replace('0', '1'), ''],
  ['half-typed code at the margin', '', TOTAL.replace('  sum', 'const\n  sum'), ''],
])('a hunk stays with its function after %s', ([, above, meant, below]) => {
  expect(accept(above + meant + below)).toBe(above + meant.replace('sum += price', 'FIXED') + below);
});

test.for([
  ['an exact copy', TOTAL + TOTAL],
  ['a copy, and an edit to the same line of the original', TOTAL.replace('+=', '-=') + OTHER],
  ['a copy, and a new name for the original', TOTAL.replace('total', 'sum') + OTHER],
  ['a second line like it', TOTAL.replace('  return', '  sum += price;\n  return')],
])('a hunk is a conflict after %s', ([, mine]) => {
  expect(accept(mine)).toBeUndefined();
});
