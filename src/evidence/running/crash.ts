// Where a program died, and with what values.
import { readdir, readFile } from 'node:fs/promises';
import { constants } from 'node:os';
import { join } from 'node:path';
import { asset } from '../../assets';
import { quoteArgument } from '../../project/commands/shell';
import { withRecords } from '../../runners/probes';
import type { RunnableCheck } from '../../runners/runnable-check';
import type { CommandResult } from '../../schemas/command-result';
import type { SightOf } from '../../schemas/sights';
import type { FileLine, Sources } from '../code/source';
import { readTrace } from '../trace';
import { stackOf } from './stacks';
import { inProject, type Sample } from './watch';

const FATAL = ['SIGSEGV', 'SIGABRT', 'SIGBUS', 'SIGFPE', 'SIGILL', 'SIGTRAP'] as const;
const SIGNALLED =
  /\bSIG(?:SEGV|ABRT|BUS|FPE|ILL|TRAP)\b|Segmentation fault|core dumped|\bAborted\b|Bus error|Floating point exception|Illegal instruction|Exception: (?:SegFault|Numerical|Illegal)|Subprocess aborted|overflowed its stack|exit status: 13[2469]\b/;
/** A failed assertion's place is all that its backtrace would say. */
const PANICKED = /panicked at .*\n(?!assertion)[^]*RUST_BACKTRACE=1/;
/** A sanitizer's report has the backtrace already, and Node aborts when its heap is full. */
const IS_TOLD = /(?:Address|Memory|Thread)Sanitizer|JavaScript heap/;

const NATIVE = /\.(?:[ch](?:c|pp|xx)?|rs)$/;
const FRAME = /^#\d+ +(?:0x\w+ in )?(.+?) \((.*)\)(?: at (.+):(\d+))?/;
const ARGUMENT = /(?:^|, )(\w+)=(?:\w+@entry=)?(.*?)(?=, \w+=|$)/g;
const LOCAL = /^ +(\w+) = (.*)/gm;

export const crashedNatively = ({ exitCode, output }: CommandResult): boolean =>
  process.platform === 'linux' &&
  !IS_TOLD.test(output) &&
  (FATAL.some((name) => exitCode === 128 + constants.signals[name]) || SIGNALLED.test(output) || PANICKED.test(output));

/** Runs the check again, so that gdb, a sanitizer or Rust itself gives the backtrace. */
export async function backtrace(check: RunnableCheck, sources: Sources): Promise<SightOf<'crash'> | undefined> {
  let sample = await crashAgain(check, {}, sources);
  // What make finds up to date has no line numbers until it is built again.
  if (!sample.frames.length && /\bmake\b/.test(check.command))
    sample = await crashAgain(check, { MAKEFLAGS: '-B' }, sources);
  return sample.note || sample.frames.length ? { kind: 'crash', stacks: [await stackOf(sample, sources)] } : undefined;
}

function crashAgain(
  check: RunnableCheck,
  env: Record<string, string>,
  { project }: Sources,
): Promise<Omit<Sample, 'weight'>> {
  return withRecords(async (records) => {
    const probe = quoteArgument(asset('media/probes/native'));
    const FLEET_PRELUDE = `fleet_native=${probe}; . "$fleet_native/prepare.sh"`;
    const { output } = await check.run(check.command, { ...env, FLEET_RECORDS: records, FLEET_PRELUDE });
    const names = (await readdir(records)).filter((name) => name.startsWith('backtrace-'));
    const reports = await Promise.all(names.map((name) => readFile(join(records, name), 'utf8')));
    const debugged = reports.map((report) => inProject(readDebugger(report), check.copyRoots));
    const printed = (await readTrace(output, project)).frames.filter(({ file }) => NATIVE.test(file));
    const note = debugged[0]?.note ?? /Sanitizer: ([\w-]+)/.exec(output)?.[1];
    return debugged.find(({ frames }) => frames.length) ?? { note, frames: printed };
  });
}

/** The functions of a backtrace that has no lines. */
export const namesIn = (crash?: SightOf<'crash'>): string[] =>
  crash?.stacks[0]?.note?.split(' in ')[1]?.split(' < ') ?? [];

/** Without line numbers, the functions' names are all that there is. */
function readDebugger(report: string): Sample {
  const [signal] = report.split('\n', 1);
  const crashed = report.split('<signal handler called>')[1]?.split(/^Thread \d/m)[0] ?? '';
  const calls = crashed.split(/^(?=#\d)/m).flatMap((text) => {
    const [, name, args = '', file, line] = FRAME.exec(text) ?? [];
    const values = [...args.matchAll(ARGUMENT), ...text.matchAll(LOCAL)]
      .filter(([, , value]) => value !== '<optimized out>')
      .map(([, variable, value]) => [variable!, value!] as const);
    const isUnplaced = !file && name !== '??' && !text.includes(') from /');
    return name ? { name, isUnplaced, file, line: Number(line), values: Object.fromEntries(values) } : [];
  });
  const unplaced = [...new Set(calls.filter(({ isUnplaced }) => isUnplaced).map(({ name }) => name))].slice(0, 6);
  return {
    note: unplaced.length ? `${signal} in ${unplaced.join(' < ')}` : signal,
    weight: 0,
    frames: calls.flatMap(({ file, line, values }) => (file ? { file, line, values } : [])),
  };
}

/** Of all that a program threw, the error that it failed with. Nothing, if its frames hold no value to tell. */
export async function thrownAt(
  origin: FileLine,
  output: string,
  samples: Sample[],
  sources: Sources,
): Promise<SightOf<'thrown'> | undefined> {
  const there = samples.filter(({ frames }) => frames[0]?.file === origin.file && frames[0].line === origin.line);
  const sample = there.findLast(({ note = '' }) => output.includes(note.replace(/^\w+: /, ''))) ?? there.at(-1);
  const stack = sample && (await stackOf({ frames: sample.frames }, sources));
  const frames = stack?.frames.filter(({ values }) => values.length);
  return frames?.length ? { kind: 'thrown', stacks: [{ ...stack!, frames }] } : undefined;
}
