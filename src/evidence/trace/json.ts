import { hasPlace } from './places';

const MAX_NESTING = 4;
/** JSON laid out over many lines, as the editor's Problems view copies it. */
const INDENTED_RECORD = /^(?:\[\{?|\{)(?:\n(?:[\t ].*|\},\{)){1,20000}\n(?:\}\]?|\])$/gm;
const ESCAPE = /\\(?:u([\da-fA-F]{4})|(["'\\/nrt]))/g;
const ESCAPED: Record<string, string> = { n: '\n', r: '', t: '\t' };
/** A line break that leads to a frame. `C:\new` has none. */
const ESCAPED_BREAK = /\\n(?:\s|\\+u001b|\\+[tn]|#\d|[\w$.<]{0,80}@|['"](?: \+|,)?$)|\\", line \d/;
/** A record with one of these holds a line of some program's output, and all else in it repeats on every line. */
const OUTPUT_KEY = /^(?:log|textPayload|Output)$/;
const FILE_KEY = /^(?:file|file_?name|file_?path|resource)$/i;
const LINE_KEY = /^(?:line|lineno|line_?number|startLineNumber)$/i;
const MESSAGE_KEY = /^(?:msg|message|text|line|stack|stacktrace|stack_trace|trace|exc_info)$/i;
/** Sentry and Rollbar list the `frames` of these with the oldest call first. */
const OLDEST_FIRST_KEY = /^(?:(?:raw_?)?stacktrace|trace|trace_chain)$/i;
const NOISE_KEY = /^(?:@?time(?:stamp)?|ts|asctime|stream|pid|hostname|level|levelname|severity|@?v(?:ersion)?)$/i;

/** The text with traces taken out of JSON records and escaped strings, or undefined when there are none. */
export function expandJson(lines: string[]): string | undefined {
  const text = lines.join('\n');
  const expanded = text
    .replace(INDENTED_RECORD, readIndented)
    .split('\n')
    .map((line) => expand(line, 0))
    .join('\n');
  return expanded === text ? undefined : expanded;
}

function expand(line: string, nesting: number): string {
  if (nesting > MAX_NESTING) return line;
  const text = readRecord(line) ?? readEscaped(line);
  if (text === undefined) return line;
  return text
    .split('\n')
    .map((inner) => expand(inner, nesting + 1))
    .join('\n');
}

function readIndented(json: string): string {
  const text = readRecord(json.replace(/\n\s*/g, ''));
  return text && holdsTrace(text) ? text : json;
}

function readRecord(line: string): string | undefined {
  const start = line.search(/\[?\{"/);
  if (start < 0 || !/\}\]?$/.test(line.trimEnd())) return undefined;
  try {
    const record = JSON.parse(line.slice(start)) as object;
    // Other JSON is data, such as an assertion's value, and stays as it is.
    const isLogged = start === 0 && Object.keys(record).some((key) => NOISE_KEY.test(key));
    const text = flatten('', record).join('\n');
    return isLogged || holdsTrace(text) ? `${line.slice(0, start)}${text}` : undefined;
  } catch {
    return undefined;
  }
}

/** A value as lines of text. A line number belongs to the nearest `file` that a record around it names. */
function flatten(key: string, value: unknown, file?: string): string[] {
  if (Array.isArray(value))
    return value.flatMap((item) => flatten(typeof item === 'string' ? 'text' : key, item, file));
  if (typeof value === 'object' && value !== null) {
    const fields = Object.entries(value);
    const find = (name: RegExp, type: string): [string, unknown] | undefined =>
      fields.find(([key, field]) => name.test(key) && typeof field === type);
    const [output, named, line] = [find(OUTPUT_KEY, 'string'), find(FILE_KEY, 'string'), find(LINE_KEY, 'number')];
    const own = named ? String(named[1]) : file;
    const frame = own && line ? [`  at ${own}:${String(line[1])}`] : [];
    const rest = fields.filter((field) => frame.length === 0 || (field !== named && field !== line));
    const heading = /^(?:cause|previous)$/.test(key) ? [`${key}:`] : key === 'trace_chain' ? ['cause:'] : [];
    const lines = rest.flatMap((field) => {
      const [name, held] = field as [string, unknown];
      const isReversed = name === 'frames' && OLDEST_FIRST_KEY.test(key) && Array.isArray(held);
      const flat = flatten(field === output ? 'text' : name, isReversed ? held.toReversed() : held, own);
      return !output || field === output ? flat : flat.filter(holdsTrace);
    });
    return [...heading, ...frame, ...lines];
  }
  if (NOISE_KEY.test(key)) return [];
  const text = String(value).replace(/\r?\n$/, '');
  if (text.startsWith('{"')) return [text];
  return [MESSAGE_KEY.test(key) || (text.includes('\n') && key !== 'cause') ? text : `${key}: ${text}`];
}

/** A trace in a string of any language, or in JSON that was indented or cut off. */
function readEscaped(line: string): string | undefined {
  if (line.includes('#012') && hasPlace(line)) return line.replaceAll('#012', '\n').replaceAll('#011', '\t'); // syslog
  if (!line.includes('\\') || !ESCAPED_BREAK.test(line)) return undefined;
  const text = line
    .replace(/^\s*(?:"?\w+"?: )?["']|(?:\\n)?["'](?: \+|,)?$/g, '')
    .replace(ESCAPE, (_, code: string | undefined, letter: string) =>
      code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPED[letter] ?? letter),
    );
  return holdsTrace(text) || /\\{2}n/.test(line) ? text : undefined;
}

/** Colour codes can hide a place, and a linter lists positions without their file. */
const holdsTrace = (text: string): boolean => hasPlace(text) || /\[\d+m|\n +\d+:\d+ /.test(text);
