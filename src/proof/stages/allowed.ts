import type { Check } from '../../schemas/proof';
import type { Stage } from './stage';

const RUNS_TESTS = /^(npm|pnpm|yarn|bun|make)( run)? (test|e2e)\b/;
const IS_GATE =
  /^(npm|pnpm|yarn|bun|make)( run)? (lint|type|check|build)|\b(tsc|eslint|prettier|biome|mypy|pyright|ruff|flake8|pylint|vet|clippy)\b/;

/** A script allows a check in order to have it run, though Fleet would not have found it. */
export const allowed: Stage = {
  isLate: true,
  plan: ({ listed }, earlier) =>
    Promise.resolve(
      listed
        .filter((command) => !earlier.some((check) => check.command === command))
        .flatMap((command): Check[] => {
          if (RUNS_TESTS.test(command)) return [{ command, source: 'project' }];
          return IS_GATE.test(command) ? [{ command, source: 'gate' }] : [];
        }),
    ),
};
