import { anyOf, asPattern, indentOf } from '../../text';
import { ERROR_WORDS } from './formats';
import { hasPlace } from './places';

const TIME = /(?:\d{2,4}[-/]\d\d(?:[-/]\d\d)?[T ])?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z| UTC| ?[+-]\d\d:?\d\d| [AP]M)?/;

/** Compose, pm2 and foreman put the name of a service on each of its lines. */
const SERVICE = /^(?:\d{1,3}\|)?([a-zA-Z][\w.-]{1,60}) {1,40}\|(?= |$)/;

const KNOWN_PREFIX = anyOf([
  new RegExp(`(?:[^\\t]{1,80}\\t[^\\t]{1,80}\\t)?(?:${TIME.source}|\\[${TIME.source}\\]):?`), // also GitHub Actions
  /[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d \S{1,64} [^\s:]{1,64}:/, // syslog
  / ?[VDIWEF]\/[\w.$-]{1,40} {0,20}(?:\( {0,6}\d{1,7}\))?:| {0,6}\d{1,7} {1,6}\d{1,7} [VDIWEF] [\w.$ -]{1,40}:/, // logcat
  /(?:app|heroku)\[[\w.-]{1,30}\]:|std(?:out|err) [FP]|\[pod\/[\w./-]{1,200}\]|\[\d{1,2}\]/, // Heroku, Kubernetes, concurrently
  /#\d{1,3} \d{1,4}\.\d{1,3}|==\d{1,7}==|npm (?:ERR!|error)/, // BuildKit, Valgrind, npm
  SERVICE,
]);
const PREFIX = new RegExp(`^(?:${KNOWN_PREFIX.source})(?: |$|(?=\\t))|^##\\[\\w+\\]`);

/** Whatever stands before two frames alike is a prefix, even of a logger that nobody listed. */
const BEFORE_FRAME = /^(\S.{0,160}?)(?: {3,8}at \S| ?\tat \S| {3}File "| Traceback \(most)/;
/** What starts lines alike but is part of what they say, or is undone elsewhere. */
const NOT_A_LABEL = /^\s|^[E|+>│]$|^╭|\{"|\\n|^(?:[ew]|warning|error):|^\[(?:WARN|INFO)|(?:Error|Exception):/;
const MAX_LEARNT = 8;
const MAX_PREFIX = 160;
const SAMPLE_LINES = 200;

const CODE_BLOCK_MARGIN = 4;
const FENCE = /^\s*(?:```|~~~)[\w-]*\s*$/;
const BOX_SIDE = /^\s{0,8}[│┃║] ?/;
const GROUP_MARGIN = /^ {0,12}\|(?: |$)/;

/** Takes off what loggers, boxes and quotations put around each line. */
export function stripPrefixes(lines: string[]): string[] {
  const bare = dropQuietServices(unquote(lines)).map(stripKnown);
  const hasGroup = bare.some((line) => line.includes('Exception Group Traceback'));
  const learnt = [commonPrefix, prefixesOfFrames].reduce((rest, learn) => stripShapes(rest, learn(rest)), bare);
  const unfenced = unquote(learnt).filter((line) => !FENCE.test(line));
  return dedent(unfenced.map((line) => unbox(hasGroup ? line.replace(GROUP_MARGIN, '') : line)));
}

function stripKnown(line: string): string {
  for (let layer = 0; layer < 4; layer++) {
    const prefix = PREFIX.exec(line);
    if (!prefix) break;
    line = line.slice(prefix[0].length);
  }
  return line;
}

/** A lone `>` marks the failing line of a code excerpt. A quotation has it on its neighbours too. */
function unquote(lines: string[]): string[] {
  const depths = lines.map((line) => (line[0] === '>' ? /^(?:> ?){1,8}/.exec(line)![0].split('>').length - 1 : 0));
  return lines.map((line, row) => {
    const depth = Math.min(depths[row]!, Math.max(depths[row - 1] ?? 0, depths[row + 1] ?? 0));
    for (let level = 0; level < depth; level++) line = line.slice(line[1] === ' ' ? 2 : 1);
    return line;
  });
}

/** Once prefixes are gone, the chatter of other services would read as part of the trace. */
function dropQuietServices(lines: string[]): string[] {
  const services = lines.map((line) => SERVICE.exec(line)?.[1]);
  const tracing = new Set<string>();
  services.forEach((service, row) => {
    if (service && !tracing.has(service) && hasPlace(lines[row]!)) tracing.add(service);
  });
  if (tracing.size === 0) return lines;
  return lines.filter((line, row) => !services[row] || tracing.has(services[row]) || ERROR_WORDS.test(line));
}

/** A prefix as a pattern that fits it on any line, whatever its times and counters. */
const shapeOf = (prefix: string): string => asPattern(prefix).replace(/\d+/g, '\\d{1,20}(?!\\d)');

function stripShapes(lines: string[], shapes: string[]): string[] {
  if (shapes.length === 0) return lines;
  const prefix = new RegExp(`^(?:${shapes.join('|')})(?: |$|(?=\\t))`);
  return lines.map((line) => line.replace(prefix, ''));
}

/** The longest label that nearly every line starts with. */
function commonPrefix(lines: string[]): string[] {
  const sample = lines.slice(0, SAMPLE_LINES).filter((line) => line !== '');
  const counts = new Map<string, number>();
  for (const line of sample) {
    for (const { index } of line.slice(0, MAX_PREFIX).matchAll(/[:\])](?= |$)/g)) {
      const label = line.slice(0, index + 1);
      if (NOT_A_LABEL.test(label) || hasPlace(label)) break;
      counts.set(shapeOf(label), (counts.get(shapeOf(label)) ?? 0) + 1);
    }
  }
  const common = [...counts].filter(([, count]) => count >= Math.max(2, sample.length * 0.8));
  return common.map(([shape]) => shape).slice(-1);
}

function prefixesOfFrames(lines: string[]): string[] {
  const seen = new Set<string>();
  const learnt = new Set<string>();
  for (const line of lines) {
    const prefix = /[\t ]at |File "|Traceback/.test(line) && BEFORE_FRAME.exec(line)?.[1]!.trimEnd();
    if (!prefix || NOT_A_LABEL.test(prefix) || hasPlace(prefix)) continue;
    const shape = shapeOf(prefix);
    if (seen.has(shape) && learnt.add(shape).size === MAX_LEARNT) break;
    seen.add(shape);
  }
  return [...learnt];
}

/** Takes the margin off a text that is indented as a whole, or as a block of code amid someone's words. */
function dedent(lines: string[]): string[] {
  const isIndented = (line: string): boolean => /^\s+\S/.test(line);
  const [start, end] = [lines.findIndex(isIndented), lines.findLastIndex(isIndented) + 1];
  // Frames that were selected without their heading keep the indent that marks them as frames.
  if (start < 0 || lines[start - 1]?.trim() || /^\s*(?:at |File ")/.test(lines[start]!)) return lines;
  const margin = lines
    .slice(start, end)
    .reduce((least, line) => (line.trim() ? Math.min(least, indentOf(line)) : least), Infinity);
  const words = [...lines.slice(0, start), ...lines.slice(end)].filter((line) => line.trim());
  if (words.length > 0 && (margin < CODE_BLOCK_MARGIN || words.some(hasPlace))) return lines;
  return lines.map((line, row) => (start <= row && row < end ? line.slice(margin) : line));
}

function unbox(line: string): string {
  if (/^\s{0,8}[╭╰┌└]─/.test(line)) return line.replace(/[╭╮╰╯┌┐└┘─]/g, '').trim();
  if (!BOX_SIDE.test(line) || !/[│┃║]$/.test(line.trimEnd())) return line;
  return line.trimEnd().slice(0, -1).replace(BOX_SIDE, '').trimEnd();
}
