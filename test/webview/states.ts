// What the extension might show, one of each kind. `live` is sent after the state.
const MODELS = { fable: 'Claude Fable 5.2', sonnet: 'Claude Sonnet 5.6', haiku: 'Claude Haiku 5.5' };
const CAUSE = 'The discount is taken off each line **and** off the total, so a coupon counts twice.';
const LONG_PATH = 'packages/storefront/src/features/checkout/summary/OrderSummaryWithDiscountBreakdown.tsx';

export const spend = (usd, more = {}) => ({
  requests: 2,
  usage: { input: 412, cacheWrite: 2310, longCacheWrite: 0, cacheRead: 4877, output: 690 },
  usd,
  unpriced: 0,
  atLeast: false,
  ...more,
});

const action = (tool, subject, state = 'done') => ({ callId: subject, tool, subject, state });
const place = (file, from, to = from) => ({ file, from, to });

export const brain = (more = {}) => ({
  id: 'brain',
  model: { id: 'fable', label: MODELS.fable },
  task: '',
  state: 'working',
  thinking: false,
  files: [],
  fileCount: 0,
  spend: spend(0.048),
  ...more,
});

export const worker = (id, more = {}) =>
  brain({
    id: String(id),
    model: { id: 'sonnet', label: MODELS.sonnet },
    task: 'Apply the coupon once, in total(), and leave line prices as they are.',
    files: ['src/cart.ts', 'src/pricing.ts'],
    fileCount: 2,
    lastAction: action('edit', 'src/pricing.ts:18-24', 'running'),
    spend: spend(0.012),
    ...more,
  });

export const spec = (more = {}) => ({
  cause: CAUSE,
  chain: [
    { place: place('src/pricing.ts', 18, 24), text: '`linePrice` subtracts the coupon.' },
    { place: place('src/cart.ts', 42), text: '`total` sums the lines and subtracts it again.' },
  ],
  edits: [],
  assignments: [
    [place('src/pricing.ts', 18, 24), 'Drop the coupon from `linePrice`.', 'A coupon belongs to the order.'],
    [place(LONG_PATH, 61), 'Show the discount as its own row.', 'Lines no longer include it.'],
  ].map(([place, what, why]) => ({ tier: 'routine', after: [], changes: [{ place, what, why }] })),
  cases: ['A coupon of 5 on a cart of 20, applied twice, gives 15'],
  tests: [{ file: 'test/cart.test.ts', name: 'cart > takes a coupon off once' }],
  checks: [{ command: 'npm test -- cart', failsWith: 'expected 81 to be 90' }],
  ...more,
});

const trial = (failures, output) => ({ runs: 3, failures, started: true, output, seconds: 1 });
const check = (command, more = {}) => ({
  command,
  verdict: 'checksPass',
  passed: 0,
  fixed: [],
  newFailures: [],
  oldFailures: [],
  ...more,
});
export const unrun = (command, why) => check(command, { verdict: 'unchecked', unrun: why });
export const proof = (verdict, { first = {}, later = [], flags = [], holds = true } = {}) => ({
  kind: 'proof',
  holds,
  proof: {
    verdict,
    flags,
    covers: {},
    checks: [
      check('npm test -- cart', {
        verdict,
        before: trial(3, 'blob-before'),
        after: trial(0, 'blob-after'),
        fixed: verdict === 'proven' ? ['test/cart.test.ts > cart > takes a coupon off once'] : [],
        ...first,
      }),
      ...later,
    ],
  },
});

export function proposal(states = []) {
  const hunk = (index, line, why) => ({
    id: `h${index}`,
    line,
    removed: index,
    added: 2,
    why,
    state: states[index - 1] ?? 'pending',
  });
  return {
    files: [
      {
        path: 'src/pricing.ts',
        kind: 'changed',
        hunks: [hunk(1, 18, 'A coupon belongs to the order.'), hunk(2, 40, 'No longer used.')],
      },
      { path: LONG_PATH, kind: 'new', hunks: [hunk(3, 1, 'Lines no longer include the discount.')] },
    ],
  };
}

export const empty = {
  conflicts: [],
  brain: 'fable',
  brains: [
    ...Object.entries(MODELS).map(([id, label]) => ({ id, label, group: 'Anthropic' })),
    { id: 'ollama/qwen', label: 'qwen', group: 'Ollama' },
  ],
};

const opening = [
  {
    kind: 'user',
    text: 'A 10% coupon takes 19% off',
    trace: 'AssertionError: expected 81 to be 90\n    at test/cart.test.ts:27:31',
    images: 0,
  },
  { kind: 'evidence', text: 'Functions that ran:\nsrc/cart.ts:38-47 total' },
  { kind: 'actions', earlier: 0, actions: [action('read', 'src/cart.ts#total'), action('search', 'coupon')] },
];

export const withRun = (run = {}, more = {}) => ({
  ...empty,
  run: {
    id: 'run-1',
    startedAt: 1_800_000_000_000,
    mode: 'fix',
    title: 'A 10% coupon takes 19% off',
    status: 'running',
    budgetUsd: 2,
    agents: [brain()],
    cards: opening,
    questions: [],
    rulings: [],
    ...run,
  },
  ...more,
});

export const asking = (...questions) =>
  withRun({ questions: questions.map((question, index) => ({ id: `q${index + 1}`, question })) });

const dispatched = [...opening, { kind: 'spec', spec: spec() }, { kind: 'crew', workers: ['1', '2'] }];
const second = { task: 'Show the discount as its own row.', files: [LONG_PATH], fileCount: 1, spend: spend(0.002) };
const finished = [
  brain(),
  worker(1, { state: 'done', conclusion: '`linePrice` no longer knows about coupons.' }),
  worker(2, { ...second, model: { id: 'haiku', label: MODELS.haiku }, state: 'done', conclusion: 'Added the row.' }),
];

export const ended = (run = {}, more = {}) =>
  withRun(
    {
      status: 'proven',
      verdict: 'proven',
      agents: finished,
      cards: [...dispatched, proof('proven')],
      proposal: proposal(),
      rulings: [CAUSE],
      ...run,
    },
    more,
  );

/** Its proof is of other code than is accepted or waiting. */
export const lapsed = (run = {}, more = {}) =>
  ended(
    { status: 'outdated', verdict: undefined, cards: [...dispatched, proof('proven', { holds: false })], ...run },
    more,
  );

export function readers(count) {
  const states = ['done', 'done', 'done', 'working', 'done', 'waiting', 'done', 'failed'];
  const workers = Array.from({ length: count }, (_, index) =>
    worker(index + 1, {
      task: `Which rules in docs/policy-${index + 1} keep data past 90 days?`,
      state: states[index % states.length],
    }),
  );
  return { agents: [brain(), ...workers], crew: { kind: 'crew', workers: workers.map(({ id }) => id) } };
}

export const history = (count) =>
  Array.from({ length: count }, (_, index) => ({
    id: `run-${index}`,
    startedAt: 1_800_000_000_000 - index * 9_000_000,
    mode: 'fix',
    title: ['A 10% coupon takes 19% off', "TypeError: Cannot read properties of undefined (reading 'id')"][index % 2],
    status: ['proven', 'checksFail', 'reported', 'interrupted', 'stopped'][index % 5],
    spend: spend(0.031 * (index + 1), index === 4 ? { usd: 0, unpriced: 2 } : {}),
    pending: index === 0 ? 3 : 0,
  }));

const question = 'Which documents contradict the retention policy?';
const research = { mode: 'orchestrate', title: question };
const wave = readers(40);
const plan = {
  background: 'Personal data is kept for at most 90 days.',
  parts: ['legal', 'support', 'billing', 'security', 'hr'].map((folder) => ({
    read: [`docs/${folder}/**`],
    question: `Which ${folder} rules keep data past 90 days?`,
    form: 'A list',
    tier: 'mechanical',
  })),
};
const report = `# Two documents contradict it

| Document | Keeps data |
|---|---|
| [backups.md](docs/backups.md#L12) | 365 days |
| [tickets.md](docs/support/tickets.md#L40-L44) | for ever |

- Both were **read again** to confirm.`;

const partialReport = `⚠ **Sources that were not read: 3 of 5.**

Backups are "kept for a year" [✓](docs/backups.md#L12) and "sold abroad" (⚠ **quotation not found**).`;
const invented = {
  conclusion: '[docs/backups.md:12] "kept for a year"\n[quotation not found] docs/backups.md "sold abroad"',
  unfound: 1,
};

const brief = {
  ...spec({ behaviour: 'The orders page offers **Export**.' }),
  decisions: ['Stream the rows, so that a large export holds little memory.', 'Reuse the page’s own filters.'],
  modules: ['`src/export/csv.ts` writes rows.'],
  contracts: ['`toCsv(rows): Readable`'],
  flow: 'Route, query, CSV, response.',
  constraints: ['No new dependency.'],
  frozen: ['src/db/schema.ts'],
};
const review = {
  note: 'One decision is not met.',
  corrections: [{ worker: '1', text: 'Pass the filters to the query.' }],
  verdicts: [
    { item: 'Stream the rows.', holds: true },
    { item: 'Reuse the page’s own filters.', holds: false, note: 'The export ignores the date range.' },
  ],
};

const spot = (name, file, line, more = {}) => ({ name, file, line, ...more });
const gain = {
  measure: 'time',
  pairs: 3,
  before: 4.9,
  after: 0.21,
  ratio: 23,
  low: 19,
  high: 26,
  isBeyondNoise: true,
  results: 'same',
};
const SIGHTS = [
  {
    kind: 'groups',
    others: 2,
    isCut: false,
    groups: [
      {
        count: 30,
        title: "error TS2339: Property 'name' does not exist on type 'User'.",
        places: [{ file: LONG_PATH, line: 4 }],
      },
      { count: 8, title: 'error TS2554: Expected 2 arguments, but got 1.', places: [] },
    ],
  },
  {
    kind: 'hang',
    seconds: 5,
    stacks: [
      {
        count: 1,
        frames: [
          spot('nextLine', 'src/reader.ts', 18, { values: ['at = 1147', `text = "${'x'.repeat(80)}"`] }),
          spot('', 'repro.js', 3, { values: [] }),
        ],
      },
    ],
  },
  {
    kind: 'profile',
    measure: 'time',
    total: 4.9,
    functions: [
      spot('linePrice', 'src/pricing.ts', 18, { share: 0.87, own: 0.8 }),
      spot('total', 'src/cart.ts', 42, { share: 0.98, own: 0.11 }),
    ],
  },
  {
    kind: 'bisection',
    good: 'v1.4.0',
    outcome: 'found',
    runs: 10,
    skipped: 1,
    commits: [{ hash: '1345f98', date: '2026-11-02', subject: 'Take coupons off each line' }],
    changes: [spot('linePrice', 'src/pricing.ts', 18, { diff: '' })],
  },
];

export const STATES = {
  empty,
  obstacle: {
    ...empty,
    banner: 'No API key is set, so a script stands in for the model.',
    obstacle: {
      text: 'Fleet needs a project folder to work in.',
      button: 'Open a folder',
      waiting: 'The total is wrong',
    },
  },
  thinking: withRun(
    { agents: [brain({ thinking: true })] },
    { live: { writing: { brain: 'The total is 81, which is 0.9 squared, so' }, copying: { done: 3100, total: 8400 } } },
  ),
  asking: asking({ kind: 'command', command: 'npm test -- cart', purpose: 'check' }, { kind: 'amend' }),
  budget: asking({
    kind: 'budget',
    spentUsd: 0.04,
    budgetUsd: 0.2,
    next: { lowUsd: 0.07, highUsd: 0.67, leastBudgetUsd: 0.11 },
  }),
  elsewhere: { ...asking({ kind: 'amend' }), isElsewhere: true },
  wrongKey: asking({ kind: 'retry', failure: 'key', cause: 'The API key was not accepted.' }),
  spec: withRun({ cards: [{ kind: 'spec', spec: spec() }] }),
  crew: withRun({
    cards: dispatched,
    agents: [
      brain(),
      worker(1),
      worker(2, { ...second, retry: { at: Date.now() + 90_000, cause: 'The API is overloaded.' } }),
    ],
  }),
  suite: ended({ status: 'running', command: { command: 'npm test', purpose: 'suite', at: Date.now() } }),
  proven: ended(),
  partial: lapsed({ proposal: proposal(['accepted', 'pending', 'rejected']) }, { conflicts: ['h2'] }),
  checksPass: ended({
    status: 'checksPass',
    verdict: 'checksPass',
    cards: [
      proof('checksPass', {
        first: {
          cwd: 'packages/storefront',
          verdict: 'proven',
          passed: 41,
          fixed: ['test/cart.test.ts > cart > takes a coupon off once'],
          oldFailures: ['Ontario', 'Quebec', 'Yukon', 'Nunavut'].map((name) => `test/tax.test.ts > ${name}`),
        },
        later: [
          check('./smoke.sh', { after: trial(0, 'blob-smoke'), byExitStatus: true }),
          unrun('npm run lint', 'notAllowed'),
          unrun('npm test', 'skipped'),
        ],
        flags: [
          { kind: 'couldNotLoad', subject: 'test/legacy.test.ts' },
          { kind: 'notLoaded', subject: LONG_PATH },
        ],
      }),
    ],
  }),
  checksFail: ended(
    {
      status: 'checksFail',
      verdict: 'checksFail',
      proposal: undefined,
      rulings: [],
      cards: [
        proof('checksFail', {
          first: {
            after: trial(3, 'blob-after'),
            newFailures: ['cart > rounds half up'],
            oldFailures: ['tax > Ontario'],
          },
          later: [unrun('npm run lint', 'waiting')],
          flags: [{ kind: 'testChanged', subject: 'test/cart.test.ts' }],
        }),
      ],
    },
    { strongerBrain: 'Claude Opus 5.6' },
  ),
  failed: withRun({ status: 'failed', cause: 'The account has no credit left.' }),
  stopped: withRun({ status: 'stopped', agents: [brain({ spend: spend(0.02, { atLeast: true }) })] }),
  interrupted: withRun({ status: 'interrupted' }),
  contextFull: withRun({ status: 'contextFull', agents: [brain({ spend: spend(0, { unpriced: 2 }) })] }),
  reading: withRun({ ...research, agents: wave.agents, cards: [{ kind: 'plan', plan }, wave.crew] }),
  reported: withRun({
    ...research,
    status: 'reported',
    agents: readers(6).agents,
    cards: [{ kind: 'report', text: report, index: 0 }],
  }),
  partlyRead: withRun({
    ...research,
    status: 'partlyRead',
    cause: 'Sources that were not read: 3 of 5.',
    agents: readers(5).agents.map((agent, index) => (index === 2 ? { ...agent, ...invented } : agent)),
    cards: [
      { kind: 'plan', plan, setAside: 'declined' },
      readers(5).crew,
      { kind: 'report', text: partialReport, index: 0 },
    ],
  }),
  brief: withRun({ mode: 'advise', title: 'Add CSV export', cards: [{ kind: 'brief', brief }] }),
  review: withRun({
    mode: 'advise',
    title: 'Add CSV export',
    cards: [
      {
        kind: 'said',
        text: 'I would write it so:\n\n```ts\nexport const toCsv = (rows) => Readable.from(lines(rows));\n```',
      },
      { kind: 'ruling', worker: '1', question: 'Should dates be local or UTC?', text: 'UTC, in ISO 8601.' },
      { kind: 'review', review },
      { kind: 'note', text: 'Worker 2 was stopped.' },
    ],
  }),
  seen: withRun({ cards: SIGHTS.map((sight) => ({ kind: 'sight', sight })) }),
  quicker: ended({ cards: [{ kind: 'sight', sight: SIGHTS[2] }, proof('proven', { first: { fixed: [], gain } })] }),
  history: { ...empty, history: history(7) },
};

// Each is a run of its own, so that nothing typed or unfolded in one stays for the next.
for (const [name, { run }] of Object.entries(STATES)) if (run) run.id = name;
