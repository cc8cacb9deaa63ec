import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { LONG_FILES, RUNS_ALL } from './test/support/long.ts';

const shared = {
  testTimeout: 60_000,
  hookTimeout: 120_000,
  // Some test is nearly always waiting: on Maven, on an editor or for a time limit.
  maxWorkers: availableParallelism() + 1,
  // Node parses these certificates at every start, which triples its time. A proof starts it dozens of times.
  env: { NODE_EXTRA_CA_CERTS: '' },
};
const LEFT_OUT = RUNS_ALL ? [] : LONG_FILES;
const IN_BROWSER = ['test/editor/*.test.ts', 'test/webview/*.test.ts'];

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    projects: [
      {
        test: {
          ...shared,
          name: 'core',
          include: ['test/**/*.test.ts'],
          exclude: ['test/fixtures/**', ...IN_BROWSER, ...LEFT_OUT],
        },
      },
      {
        test: {
          ...shared,
          name: 'editor',
          include: IN_BROWSER,
          exclude: LEFT_OUT,
          globalSetup: 'test/support/editor-tools.ts',
        },
      },
    ],
  },
});
