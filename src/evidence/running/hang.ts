import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { append, byScores } from '../../lists';
import type { Patience } from '../../project/commands/patience';
import type { CheckOutcome, RunnableCheck } from '../../runners/runnable-check';
import type { CommandResult } from '../../schemas/command-result';
import type { SightOf, Stack } from '../../schemas/sights';
import { isAside, isProductCode } from '../code/search';
import type { Sources } from '../code/source';
import type { HangChance } from './complaints';
import { spotAt, stackOf } from './stacks';
import { readSamples, runWatched, type Sample } from './watch';

/**
 * How long a check may print nothing before Fleet asks or looks, where a hang is likely and where it is not; before it is
 * ended on a hint in the user's words; and before it is ended though no probe can see into it.
 */
const SILENT_SECONDS = { likely: 5, unlikely: 15, hinted: 30, unseen: 40 };
const LONGEST_SECOND_RUN = 30;
const LOOK_MS = 900;
const MAX_STACKS = 3;

export interface FirstLook {
  result: CheckOutcome;
  hang?: SightOf<'hang'>;
}

/**
 * Runs a check for the first time. A hang that the user has told of is watched from the start. Any other gets a second
 * run, as the probes would slow a sound one.
 */
export async function reproduce(check: RunnableCheck, chance: HangChance, sources: Sources): Promise<FirstLook> {
  const { askIfStuck } = check;
  const watched = chance === 'likely' ? await watchForHang(check, askIfStuck) : undefined;
  let isEndedOnHint = false;
  const endOnHint = (): Promise<boolean> => Promise.resolve((isEndedOnHint = true));
  const onHint = chance === 'possible' ? { seconds: SILENT_SECONDS.hinted, isStuck: endOnHint } : undefined;
  const silence = askIfStuck ? { seconds: SILENT_SECONDS.unlikely, isStuck: askIfStuck } : onHint;
  const result =
    watched?.result.ending === 'timedOut'
      ? { ...watched.result, results: [] }
      : await check.observe({ patience: { silence } });
  if (result.ending !== 'timedOut') return { result };

  const limit = { timeLimitSeconds: Math.min(result.seconds, LONGEST_SECOND_RUN), extend: undefined };
  const { samples } = watched ?? (await watchForHang(check, undefined, limit));
  const stacks = await stuckStacks(samples, sources);
  // A hint is too little to go by, unless the project's own code was seen to be stuck.
  if (isEndedOnHint && !stacks.length) return reproduce(check, 'unmentioned', sources);
  return { result, hang: { kind: 'hang', seconds: result.seconds, stacks } };
}

/** With nobody to ask, a silent check is stuck if the project's own code is running or waiting. A compiler is not. */
function watchForHang(
  check: RunnableCheck,
  askIfStuck: RunnableCheck['askIfStuck'],
  limit?: Partial<Patience>,
): Promise<{ result: CommandResult; samples: Sample[] }> {
  return runWatched(check, 'hang', (records) => {
    let isInProject = false;
    const look = async (): Promise<boolean> => {
      if (isInProject) return true;
      await writeFile(join(records, 'look'), '');
      await sleep(LOOK_MS);
      await rm(join(records, 'look'));
      return (isInProject = (await readSamples(records, check.copyRoots)).some(({ frames }) => frames.length));
    };
    // The check may end by itself meanwhile, and take its records with it.
    const lastLook = (): Promise<boolean> => look().catch(() => false);
    const isStuck = async (seconds: number): Promise<boolean> => seconds >= SILENT_SECONDS.unseen || lastLook();
    return { ...limit, lastLook, silence: { seconds: SILENT_SECONDS.likely, isStuck: askIfStuck ?? isStuck } };
  });
}

/** The product's functions before a test or a script, and then the deepest. One that another holds whole is left out. */
async function stuckStacks(samples: Sample[], sources: Sources): Promise<Stack[]> {
  const byThread = new Map<string | undefined, Sample[]>();
  for (const sample of samples) if (sample.frames.length) append(byThread, sample.thread, sample);
  const alike = new Map<string, Sample[]>();
  for (const ofThread of byThread.values()) {
    const sample = await neverLeft(ofThread, sources);
    append(alike, sample.frames.map(({ file, line }) => `${file}:${line};`).join(''), sample);
  }
  const stacks = await Promise.all(
    [...alike]
      .filter(([key], _, all) => !all.some(([other]) => other !== key && other.endsWith(key)))
      .map(([, threads]) => stackOf(threads[0]!, sources, threads.length)),
  );
  const scoresOf = ({ frames }: Stack): number[] => {
    const { file, name } = frames[0]!;
    return [Number(isProductCode(file) && !isAside(file)), Number(!!name), frames.length];
  };
  return stacks.sort((a, b) => byScores(scoresOf(a), scoresOf(b))).slice(0, MAX_STACKS);
}

/** A thread's last stack, without the calls that came and went. The loop is in the innermost function that is left. */
async function neverLeft(samples: Sample[], sources: Sources): Promise<Sample> {
  const functionsOf = ({ frames }: Sample): Promise<string[]> =>
    Promise.all(frames.map(async (frame) => `${frame.file}#${(await spotAt(frame, sources)).name}`));
  const all = await Promise.all(samples.map(functionsOf));
  const steady = all.at(-1)!.findIndex((name) => all.every((functions) => functions.includes(name)));
  const last = samples.at(-1)!;
  return { ...last, frames: last.frames.slice(Math.max(0, steady)) };
}
