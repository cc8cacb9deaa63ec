import type { RunnableCheck } from '../../runners/runnable-check';
import type { CommandResult } from '../../schemas/command-result';
import type { Measure, SightOf, Spot } from '../../schemas/sights';
import type { Sources } from '../code/source';
import { spotAt } from './stacks';
import { runWatched } from './watch';

const MAX_FUNCTIONS = 5;
const LEAST_SHARE = 0.05;
/** The fault is as often in the caller that asks too much as in the function that does the work. */
const BLAME_OF_CALLER = 0.6;
/** Tracing allocations can make a program many times slower, and what it has shown by then will do. */
const LONGEST = { times: 3, seconds: 20 };

interface Tally extends Spot {
  share: number;
  own: number;
  blame: number;
}

/** Runs the check again under a profiler. A library's time or memory counts for the project's function that called it. */
export async function profile(
  check: RunnableCheck,
  measure: Measure,
  { seconds }: CommandResult,
  sources: Sources,
): Promise<SightOf<'profile'>> {
  const timeLimitSeconds = Math.max(LONGEST.seconds, LONGEST.times * seconds);
  const watched = await runWatched(check, measure, () => ({ timeLimitSeconds, extend: undefined }));
  const samples = watched.samples.filter(({ frames }) => frames.length).sort((a, b) => b.weight - a.weight);
  const whole = samples.reduce((sum, { weight }) => sum + weight, 0);

  const tallies = new Map<string, Tally>();
  for (const { frames, weight } of samples) {
    const counted = new Set<Tally>();
    for (const frame of frames) {
      const spot = await spotAt(frame, sources);
      const key = `${spot.file}#${spot.name}`;
      const tally = tallies.get(key) ?? { ...spot, share: 0, own: 0, blame: 0 };
      if (counted.has(tally)) continue;
      tally.share += weight / whole;
      tally.own += counted.size ? 0 : weight / whole;
      tally.blame += (weight / whole) * BLAME_OF_CALLER ** counted.size;
      tallies.set(key, tally);
      counted.add(tally);
    }
  }
  // A script's top level, which has no name, calls everything.
  const functions = [...tallies.values()]
    .filter(({ name, own, blame }) => (name ? blame : own) >= LEAST_SHARE)
    .sort((a, b) => b.blame - a.blame)
    .slice(0, MAX_FUNCTIONS)
    .map(({ file, line, name, share, own }) => ({ file, line, name, share, own }));
  return { kind: 'profile', measure, total: measure === 'time' ? seconds : whole, functions };
}
