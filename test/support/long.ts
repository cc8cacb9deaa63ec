/** `npm test` leaves out the tests that cost the most for what they add, so that it ends within ten minutes on two cores. */
export const RUNS_ALL = process.env.FLEET_TESTS === 'all';

const WITH_OWN_EDITOR = [
  'review',
  'verdict',
  'entry-points',
  'chinese',
  'multi-root',
  'set-up',
  'keyboard',
  'own-endpoint',
  'running',
  'runs',
  'in-host/in-host',
].map((name) => `test/editor/${name}.test.ts`);

export const LONG_FILES = [...WITH_OWN_EDITOR, 'test/runners/more-node-runners.test.ts'];
