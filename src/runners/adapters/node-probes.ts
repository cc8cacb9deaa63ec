import { asset } from '../../assets';
import type { Reporter, Variables } from './reporter';

export const preloading = (probe: string): Variables => ({
  NODE_OPTIONS: { add: `--require ${JSON.stringify(asset(`media/probes/node/${probe}`))}`, separator: ' ' },
});

/** A result that a task runner replays from its cache was not seen. Turborepo would also withhold the probes' variables. */
const UNCACHED = {
  TURBO_FORCE: 'true',
  TURBO_ENV_MODE: 'loose',
  NX_SKIP_NX_CACHE: 'true',
  NX_DAEMON: 'false',
  WIREIT_CACHE: 'none',
};

/** One probe serves every runner and package manager that runs on Node. */
export const nodeReporter: Reporter = { prepare: () => ({ ...preloading('results.cjs'), ...UNCACHED }) };
