// What the user's words say of a problem that is not a wrong result.
import type { CommandResult } from '../../schemas/command-result';
import type { Measure } from '../../schemas/sights';
import { anyOf } from '../../text';

/** "It doesn't return" is a hang, and "it doesn't return null" is not. */
const NOTHING_AFTER = String.raw`(?=\s*(?:[.,;:!?()]|$|(?:and|or|but|so|even|when|if|on|for|after|at all|any ?more|here)\b))`;
const ENDS = String.raw`(?:end|finish|return|exit|complete|terminate|stop|quit|resolve|settle|respond|come)(?:e?s|e?d)?(?: back| running)?`;

const HANG = anyOf(
  [
    /\b(?:hang(?:s|ing)?|hung|stuck|stall(?:s|ed)|freez(?:es|ing)|froze|deadlock\w*|spins|unresponsive)\b/,
    new RegExp(String.raw`\b(?:never|(?:doesn|didn|won)['’]?t|(?:does|did|will) not) ${ENDS}${NOTHING_AFTER}`),
    /\b(?:infinite|endless) loop|\b(?:loop|run|wait|block)\w* (?:\w+ )?(?:forever|indefinitely)|\bsits (?:there|at)/,
    /\b100 ?% (?:of )?(?:a |one |the )?(?:cpu|core)|(?:cpu|core) (?:at|to) 100|\bprompt back\b/,
    /\bctrl.?c\b(?! to (?:quit|stop|exit))|\bkill it\b|卡[死住]|死循环|死锁|挂起|[无没]响应|不(?:退出|结束)|停不/,
  ],
  'im',
);
/** Words that people use of a hang, and of other things too. */
const NEAR_HANG =
  /\b(?:never|forever|wait\w*|block\w*|locks? up|frozen|wedge\w*|pending|stops?|stopped|nothing|no output|quiet|silent|sits?|kill\w*|cancel\w*|tim(?:e|es|ed|ing) ?outs?|running|cpu|core|fan)\b|一直|永远|等待|没反应|超时/i;
const SLOW = anyOf(
  [
    /\b(?:slow\w*|sluggish|lag(?:s|gy)|perf(?:ormance)?|quadratic|superlinear|faster|speed (?:it |this )?up|latency|cpu|crawls)\b/,
    /\b(?:takes?|taking|took|spends?|runs for) (?:\S+ ){0,4}?(?:ages|forever|long(?:er)?|seconds?|minutes?|hours?|[\d.]+ ?(?:m?s|secs?|mins?))\b/,
    /慢|耗时|性能|卡顿|[要花用等].{0,6}(?:秒|分钟|小时)/,
  ],
  'i',
);
/** A span of time may be what a program gets wrong, so it counts only of a check that takes a while. */
const SPAN = { words: /\b(?:seconds|minutes?|hours?|quick\w*|fast)\b|\d ?(?:m?s|secs?|mins?)\b/i, seconds: 1 };
/** State leaks too, a heap is a data structure, and RSS a feed. */
const MEMORY = anyOf(
  [
    /(?<!\bin[- ])\bmemory\b(?! ?(?:store|cache|stream))|\b(?:OOM\w*|RAM)\b|内存/,
    new RegExp(String.raw`\bleak(?:s|ing)?${NOTHING_AFTER}`),
    /\b(?:heap|RSS) (?:\w+ )?(?:grow|grew|climb|keeps|usage|size|goes|reach)|\b(?:grow|climb|us(?:es|ing)|eat|hold)\w* (?:\S+ ){0,3}?[\d.]+ ?[MG]i?B\b/,
  ],
  'im',
);
/** How a check says that it was not quick or small enough. */
const OVER_LIMIT = /out of memory|MemoryError|timed? ?out|too (?:slow|long|much)|\b(?:took|exceed\w*|grew|leak\w*)\b/i;

/** How much of the user's text is searched for what they say of the problem. */
export const MAX_WORDS = 20_000;

export type HangChance = 'likely' | 'possible' | 'unmentioned';

/** `output` is what the user saw, which ends in ^C if they gave up. Of a slow or large program, a silence means less. */
export function hangIn(words: string, output = ''): HangChance {
  const isSaid = HANG.test(words) || /\^C|KeyboardInterrupt/.test(output.slice(-500));
  if (isSaid && !MEMORY.test(words) && !/\bslow|慢/i.test(words)) return 'likely';
  return isSaid || NEAR_HANG.test(words) ? 'possible' : 'unmentioned';
}

/** What the program uses too much of. A check that fails has to say so too, or the words are beside the point. */
export function measureIn(words: string, result: CommandResult): Measure | undefined {
  if (result.ending !== 'exited' || (result.exitCode !== 0 && !OVER_LIMIT.test(result.output))) return undefined;
  if (MEMORY.test(words)) return 'memory';
  return SLOW.test(words) || (result.seconds >= SPAN.seconds && SPAN.words.test(words)) ? 'time' : undefined;
}

const WORKED =
  /\b(?:work(?:ed|s|ing)|fine|ok(?:ay)?|good|pass(?:ed|es)|without (?:trouble|problems?|errors?)|(?:was|were) on|upgrad\w+ from)\b|正常|没问题|好的/i;
/** A figure such as 0.5 is a version only where the words around it say so. */
const REVISION = anyOf(
  [
    /(?<![\w.-])(?:v\d+(?:\.\d+)*|\d+\.\d+\.\d+)(?:-[\w.]*\w)?(?![\w-]|\.\d)/,
    /(?<=\b(?:in|on|version|release) |(?:在|版本) ?)\d+\.\d+(?![\w.-]\w)|(?<![\w.])\d+\.\d+(?= was\b| ?版)/,
    /\b(?=[a-f]*\d)[\da-f]{7,40}\b/,
  ],
  'gi',
);

/** The versions and commits of which the words say that it worked there. */
export const goodRevisionsIn = (words: string): string[] =>
  words
    .split(/[,;\n，。；]|\.\s|\b(?:but|until|before|after|since|now)\b/i)
    .filter((clause) => WORKED.test(clause) && !/\b(?:not|no longer|stopped|never)\b|n['’]t\b|不/i.test(clause))
    .flatMap((clause) => clause.match(REVISION) ?? []);
