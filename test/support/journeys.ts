// One whole run of each mode. The answers depend only on the request, so a retried or resumed run gets the same ones.
import { isBrain, turnsOf } from '../server/prompt';
import { allText, call, say, together } from '../server/script';
import { BREACH, findBreaches, plan } from './library';
import { assignment, CHECK, delegated, edit, FIX, FIXED_CART, ownFix, SHOP, WITH_CHECK } from './shop';
import { EMPTY, NEW_TEST, withTests } from './tested-shop';

const TAX = { at: 'src/tax.js', old: '20', new: '21' };
const LOOK = together(call('read', { places: ['src/cart.js'] }), call('search', { pattern: 'rate' }));
const ASSIGNMENTS = [assignment('Multiply.'), assignment('Raise the tax.', 'src/tax.js:1')];
/** A proof needs its check to load every changed file. */
const TAXED = { ...SHOP, 'check.js': `${SHOP['check.js']}require('./src/tax');\n` };
const CHANGED = { 'src/cart.js': FIXED_CART, 'src/tax.js': 'exports.rate = 21;\n' };

/** The first step whose calls, or words, the conversation does not hold with a good result yet. */
function next(request, steps) {
  const blocks = turnsOf(request).flatMap((turn) => turn.blocks);
  const failed = new Set(blocks.filter((block) => block.is_error).map((block) => block.tool_use_id));
  const done = blocks.filter((block) => block.type === 'tool_use' && !failed.has(block.id)).map(({ name }) => name);
  const isDone = ({ calls, text }) =>
    calls?.length ? calls.every(({ name }) => done.includes(name)) : blocks.some((block) => block.text === text);
  return steps.find((step) => !isDone(step)) ?? say('That is all.');
}

const building = (order, review) => (request) => {
  if (!isBrain(request))
    return next(
      request,
      allText(request).includes(': Multiply.') ? [call('ask', { question: 'Round?' }), edit()] : [edit([TAX])],
    );
  const text = allText(request);
  const isAsked =
    text.lastIndexOf('Worker 1 asks') >
    Math.max(text.lastIndexOf('Keep cents.'), text.search(/Worker \d (concludes|failed|was stopped)/));
  return isAsked ? say('Keep cents.') : next(request, [LOOK, order, review]);
};

export const JOURNEYS = {
  fix: {
    task: { mode: 'fix', ...WITH_CHECK },
    files: TAXED,
    allow: [CHECK],
    answer: building(delegated(...ASSIGNMENTS), call('review', { note: 'Good.' })),
    outcome: 'proven',
    changed: CHANGED,
  },
  advise: {
    task: { mode: 'advise', problem: 'Count quantities.', ...WITH_CHECK },
    files: TAXED,
    allow: [CHECK],
    answer: building(
      call('brief', { decisions: ['Cents.'], assignments: ASSIGNMENTS }),
      call('review', { note: 'Good.', verdicts: [{ holds: true }] }),
    ),
    outcome: 'proven',
    changed: CHANGED,
  },
  orchestrate: {
    task: { mode: 'orchestrate', problem: 'Which break the policy?' },
    files: { 'docs/a.md': `${BREACH}\n${'Words. '.repeat(1700)}`, 'docs/b.md': 'Words. '.repeat(1700) },
    answer: (request) =>
      isBrain(request) ? next(request, [plan(), say('Only [docs/a.md:1].')]) : findBreaches(request),
    outcome: 'reported',
    changed: {},
  },
};

export const MODES = Object.keys(JOURNEYS);

/** Each agent gives the reply whose turn it is. */
const inTurn =
  (brain, worker = []) =>
  (request) =>
    (isBrain(request) ? brain : worker)[turnsOf(request).filter(({ role }) => role === 'assistant').length] ??
    say('That is all.');

const SLIP = { at: 'src/cart.js', old: 'sum + ', new: '0 + sum + ' };
const SELF_TEST = {
  at: 'src/cart.js',
  old: 'module.exports',
  new: "if (total([{ price: 1, quantity: 2 }]) < 2) throw 'too little';\nmodule.exports",
  test: true,
};
const LOAD = 'node -r ./src/cart -e 0';

/** The runs that are stored as fixtures: these, and ones whose steps a migration is likeliest to confuse. */
export const STORED_JOURNEYS = {
  ...JOURNEYS,
  handBack: {
    task: WITH_CHECK,
    allow: [CHECK],
    answer: inTurn([delegated(), call('review', { note: 'Good.' })], [edit([SLIP]), edit()]),
    outcome: 'proven',
    changed: { 'src/cart.js': FIXED_CART.replace(SLIP.old, SLIP.new) },
  },
  markedTest: {
    allow: [LOAD],
    answer: inTurn([ownFix([FIX, SELF_TEST], { checks: [{ command: LOAD, failsWith: 'too little' }] })]),
    outcome: 'proven',
    changed: { 'src/cart.js': FIXED_CART.replace(SELF_TEST.old, SELF_TEST.new) },
  },
  tester: {
    files: withTests(EMPTY),
    allow: ['npm test'],
    answer: inTurn([ownFix([FIX], { cases: ['2 at 5 each -> 10'] })], [edit([NEW_TEST], 'Tests added.')]),
    outcome: 'proven',
    changed: { 'src/cart.js': FIXED_CART, [NEW_TEST.at]: NEW_TEST.new },
  },
};
