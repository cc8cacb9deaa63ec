// A sampled stack as the brain and the user get it: each frame with its function, and the values that its code names.
import { maskSecrets, secretValues } from '../../project/secrets';
import type { Spot, Stack } from '../../schemas/sights';
import { asPattern, shorten } from '../../text';
import type { FileLine, Sources } from '../code/source';
import type { Sample } from './watch';

const MAX_FRAMES = 6;
const FRAMES_WITH_VALUES = 3;
const MAX_VALUES = 5;
const MAX_VALUE = 90;
/** How far from a frame's line a variable may be named, to be of interest: in the innermost frame, and in its callers. */
const REACH = { innermost: 12, caller: 1 };

/** Not set yet, or only an address or a type. */
const UNTELLING = / = (?:undefined|0x[\da-f]{2,}|<.*>)$/;

const NAMED_TEXT = /([\w-]+)['"]?(?: ?=|:) ?(?:0x\w+ |b)?(['"])(.*?)\2/g;

export async function spotAt({ file, line }: FileLine, sources: Sources): Promise<Spot> {
  const section = (await sources.open(file))?.sectionAt(line);
  return { file, line, name: section?.isFunction ? section.name : '' };
}

export async function stackOf({ note, frames }: Omit<Sample, 'weight'>, sources: Sources, count = 1): Promise<Stack> {
  // A recursion is told once.
  const distinct = frames.filter(
    (frame, depth) => frames.findIndex(({ file, line }) => file === frame.file && line === frame.line) === depth,
  );
  const described = distinct.slice(0, MAX_FRAMES).map(async (frame, depth) => ({
    ...(await spotAt(frame, sources)),
    values: depth < FRAMES_WITH_VALUES ? await valuesAt(frame, depth ? REACH.caller : REACH.innermost, sources) : [],
  }));
  const told = note && shorten(sources.project.secrets.mask(note), 2 * MAX_VALUE);
  return { note: told, count, frames: await Promise.all(described) };
}

/** A running program holds secrets that are in no file, such as its users' passwords. Their names give them away. */
function withoutSecrets(text: string): string {
  const secrets = [...text.matchAll(NAMED_TEXT)].flatMap(([, name, , value]) => secretValues({ [name!]: value }));
  return maskSecrets(text, secrets);
}

/** The nearest first. One that is too long to show whole has to be named on the very line. */
async function valuesAt(
  { file, line, values = {} }: Sample['frames'][number],
  reach: number,
  sources: Sources,
): Promise<string[]> {
  const source = await sources.open(file);
  const section = source?.sectionAt(line);
  if (!source || !section) return [];
  const near = source.codeIn({
    startLine: Math.max(section.startLine, line - reach),
    endLine: Math.min(section.endLine, line + reach),
  });
  const distanceTo = (name: string): number => {
    const naming = new RegExp(`(?<![\\w$.])${asPattern(name)}(?![\\w$])`);
    return Math.min(...near.filter(({ text }) => naming.test(text)).map((each) => Math.abs(each.line - line)));
  };
  return Object.entries(values)
    .map(([name, value]) => ({
      text: sources.project.secrets.mask(withoutSecrets(`${name} = ${value}`)),
      distance: distanceTo(name),
    }))
    .filter(
      ({ text, distance }) => !distance || (distance <= reach && text.length <= MAX_VALUE && !UNTELLING.test(text)),
    )
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MAX_VALUES)
    .map(({ text }) => shorten(text.replace(/\s*\n\s*/g, ' '), MAX_VALUE, 0.9));
}
