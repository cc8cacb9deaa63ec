// Models often send the right input in the wrong wrapping. Asking again would pay for the whole reply twice.
import type * as z from 'zod';

/** Each pass can uncover one more level of wrapping. */
const PASSES = 6;

type Holder = Record<PropertyKey, unknown>;

/** Parses the input, unwrapping only what the schema refuses. If that does not mend it, the errors are those that remain. */
export function parseMended<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
): z.ZodSafeParseResult<z.output<Schema>> {
  const root: Holder = { input: structuredClone(input) };
  for (let pass = 1; ; pass++) {
    const parsed = schema.safeParse(root.input);
    const mended = parsed.error?.issues.filter((issue) => issue.code === 'invalid_type' && mend(root, issue));
    if (!mended?.length || pass === PASSES) return parsed;
  }
}

function mend(root: Holder, { path, expected }: z.core.$ZodIssueInvalidType): boolean {
  const keys = ['input', ...path];
  const key = keys.pop()!;
  const holder = keys.reduce<Holder | undefined>((outer, each) => outer?.[each] as Holder | undefined, root);
  const value = holder?.[key];
  if (!holder || value === undefined) return false;
  // A model that must fill in every field says null for one that it means to leave out.
  if (value === null) return !Array.isArray(holder) && delete holder[key];
  const meant = meantBy(value, expected);
  if (meant !== undefined) holder[key] = meant;
  return meant !== undefined;
}

function meantBy(value: unknown, expected: string): unknown {
  if (typeof value !== 'string') return expected === 'array' ? [value] : undefined;
  if (expected !== 'array') return decoded(value) ?? undefined;
  // Text that begins as a list of strings or objects is one, even if it is broken. A path can begin with `[` too.
  return /^\s*(\[\s*(["'{[\]]|\d+\s*[,\]]\s*(\d|$))|\{|"\[)/.test(value) ? decoded(value) : value.trim() ? [value] : [];
}

/** Code in such a string often has its line breaks and tabs unescaped. */
function decoded(json: string): unknown {
  const escape = (character: string): string => JSON.stringify(character).slice(1, -1);
  try {
    return JSON.parse(json.replace(/"(?:[^"\\]|\\.)*"/gs, (text) => text.replace(/[\t\n\r]/g, escape)));
  } catch {
    return undefined;
  }
}
