// What the user's words say of a problem that is not a wrong result.
import type { Measure } from '../../schemas/sights';
import { anyOf } from '../../text';

const ENDS = String.raw`(?:end|finish|return|exit|complete|terminate|stop|quit|resolve|settle|respond|come|get|give|go(?:es)? away|close|complet|fire)`;

const HANG = anyOf(
  [
    /\b(?:hang(?:s|ing)?|hung|stuck|stall(?:s|ed)?|freez(?:es?|ing)|frozen?|deadlock\w*|spin(?:s|ning)|unresponsive)\b/,
    new RegExp(String.raw`\b(?:never|(?:doesn|didn|won)['’]?t|(?:does|did|will) not) (?:\w+ )?${ENDS}`),
    /\b(?:infinite|endless) loop|\b(?:loop|run|wait|block)\w* (?:\w+ )?(?:forever|indefinitely)|\bsits (?:there|at)/,
    /\b(?:keeps?|still) (?:on )?(?:running|going|waiting)\b|\b100 ?% (?:of )?(?:a |one |the )?(?:cpu|core)|(?:cpu|core) (?:at|to) 100/,
    /\bctrl.?c\b|\bkill (?:it|the)\b|\btim(?:es|ed|ing) out\b|卡[死住]|死循环|死锁|挂起|[无没]响应|不[退返结]|停不/,
  ],
  'i',
);
/** Words that people use of a hang, and of other things too. */
const NEAR_HANG =
  /\b(?:never|forever|wait\w*|block\w*|locks? up|wedge\w*|pending|stops?|stopped|nothing|no output|quiet|silent|sits?|kill\w*|cancel\w*|time ?outs?|cpu|core|fan)\b|一直|永远|等待|没反应|超时/i;
const SLOW = anyOf(
  [
    /\b(?:slow\w*|sluggish|lag(?:s|gy)?|perf(?:ormance)?|quadratic|exponential\w*|faster|speed|latency|cpu|crawl\w*)\b/,
    /\b(?:takes?|taking|took) (?:\S+ ){0,3}(?:ages|forever|long(?:er)?)\b|\d ?(?:m?s|secs?|mins?)\b/,
    /\b(?:seconds|minutes?|hours?)\b|慢|耗时|性能|卡顿|[\d几] ?(?:秒|分钟)/,
  ],
  'i',
);
const MEMORY = /\b(?:memory|leak\w*|OOM\w*|heap|RSS|RAM)\b|\d ?Gi?B\b|内存|泄[漏露]/i;
/** How a check says that it was not quick or small enough. */
const OVER_LIMIT = /out of memory|MemoryError|timed? ?out|too (?:slow|long|much)|\b(?:took|exceed\w*|grew|leak\w*)\b/i;

export type HangChance = 'likely' | 'possible' | 'unmentioned';

/** `output` is what the user saw, which ends in ^C if they gave up. Of a slow or large program, a silence means less. */
export function hangIn(words: string, output = ''): HangChance {
  const isSaid = HANG.test(words) || /\^C|KeyboardInterrupt/.test(output.slice(-500));
  if (isSaid && !MEMORY.test(words) && !/\bslow|慢/i.test(words)) return 'likely';
  return isSaid || NEAR_HANG.test(words) ? 'possible' : 'unmentioned';
}

/** What the program uses too much of. A check that fails has to say so too, or the words are beside the point. */
export function measureIn(words: string, failure?: string): Measure | undefined {
  if (failure !== undefined && !OVER_LIMIT.test(failure)) return undefined;
  return MEMORY.test(words) ? 'memory' : SLOW.test(words) ? 'time' : undefined;
}

const WORKED = /\b(?:work(?:ed|s|ing)|fine|ok(?:ay)?|good|pass(?:ed|es))\b|正常|没问题|好的/i;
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
