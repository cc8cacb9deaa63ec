import { cargo } from './cargo';
import { go } from './go';
import { jest, mocha } from './jest-mocha';
import { make } from './make';
import { maven } from './maven';
import { NODE_RUNNERS } from './node-runners';
import { nodeTest } from './node-test';
import { OTHERS } from './others';
import { packageScript } from './package-script';
import { pytest, unittest } from './python';
import type { Runner } from './runner';
import { vitest } from './vitest';

/** Where a folder suits several, the first gives its test command. */
export const RUNNERS: Runner[] = [
  packageScript,
  nodeTest,
  vitest,
  jest,
  mocha,
  ...NODE_RUNNERS,
  go,
  cargo,
  maven,
  ...OTHERS,
  unittest,
  pytest,
  make,
];
