import { plainOutput } from './failed-tests';

/** The name of the step that stands for a run's coverage thresholds. */
export const COVERAGE = 'coverage threshold';

/** A step that does nothing but hold the coverage to them. */
export const CHECKS_COVERAGE = /^[^;|]*\b(?:(?:nyc|c8) check-coverage|coverage report)\b[^;|]*$/;

/** As Jest, Vitest, c8, nyc, node:test, tap, pytest-cov and coverage.py put it. */
const UNMET =
  /^\W*(?:Jest:|ERROR:|FAIL Required)(?=.*\b(?:un)?cover).*(?:not meet|not met|not reached|exceeds?|less than).*|^Coverage failure: .*|^\W*ERROR: incomplete \w+ coverage.*/gim;

/** A runner's exit status is the same whether or not a threshold fails beside a test, so only its output tells. */
export const unmetThresholds = (output: string): string => plainOutput(output).match(UNMET)?.join('\n') ?? '';
