import { defineConfig } from 'vitest/config';

const limits = { testTimeout: 60_000, hookTimeout: 120_000 };
const IN_BROWSER = ['test/editor/*.test.ts', 'test/webview/*.test.ts'];

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    projects: [
      {
        test: {
          ...limits,
          name: 'core',
          include: ['test/**/*.test.ts'],
          exclude: ['test/fixtures/**', ...IN_BROWSER],
          // Most of these wait on child processes, so even two cores have room for two at a time.
          maxWorkers: '100%',
        },
      },
      {
        test: {
          ...limits,
          name: 'editor',
          include: IN_BROWSER,
          globalSetup: 'test/support/editor-tools.ts',
          // An editor takes the whole machine.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
