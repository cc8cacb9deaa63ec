// What a fix lets callers say that they could not before. A test that says it fails on the unfixed code whatever the bug is.
import * as z from 'zod';
import type { Node } from '@vscode/tree-sitter-wasm';
import { withSyntax } from '../../evidence/code/syntax';

const PUBLIC_NAME =
  /\bexports\.([\w$]+) *=|^export (?:async )?(?:function\*?|const|let|var|class) +([\w$]+)|^(?:(?:async )?def|class|func|pub \w+) +(\w+)|^(?:var (?=[eE]rr[A-Z]))?([A-Za-z]\w*) *= /gm;
const EXPORT_LIST = /(?:\bmodule\.exports *= *|^export *)\{([^}]*)\}/gm;
const OPTION =
  /\b(?:opt(?:ion)?s|config|settings|kwargs|env(?:iron)?)\??(?:(?:\.get\(|\.pop\(|\[)['"]|\.)(\w+)\b(?!\()/g;
const VARIABLE = /\b(?:[gG]etenv|LookupEnv|env::var(?:_os)?|getProperty|getBoolean)\(['"](?:\w+\.)*(\w+)/g;
const FLAG = /\b(?:add_argument|add_option|[oO]ption)\((?:['"]-\w['"], *)?['"](?:-\w, *)?(--[\w-]+)/g;
const FIELD = /\b(?:self|this)\.(\w+)/g;

/**
 * The names that these lines make public, with the options that they are the first to read, and the fields that they
 * bring in. Fields are kept apart, because a test may well have a variable of the same name.
 */
export function newInterface(added: string, base: string): { newNames: string[]; newFields: string[] } {
  const [old, words] = [publicNames(base), new Set(base.match(/\w+/g))];
  const firstMentions = (kind: RegExp): string[] =>
    [...added.matchAll(kind)].map(([, name]) => name!).filter((name) => !words.has(name));
  return {
    newNames: [
      ...publicNames(added).filter((name) => !old.includes(name)),
      ...[OPTION, VARIABLE].flatMap(firstMentions),
      ...firstMentions(FLAG).filter((flag) => !base.includes(flag)),
    ],
    newFields: firstMentions(FIELD).filter((name) => new RegExp(String.raw`\b${name}(:.*)? = `).test(added)),
  };
}

function publicNames(code: string): string[] {
  const listed = [...code.matchAll(EXPORT_LIST)].flatMap(
    ([, list]) => list!.match(/(?<=(?:^|,|\bas)\s*)[\w$]+(?=\s*(?:[,:(]|$))/g) ?? [],
  );
  return [...listed, ...[...code.matchAll(PUBLIC_NAME)].map((match) => match.slice(1).join(''))];
}

/** A function that has gained the parameters `names`, and took at most `arity` arguments before. */
export const widenedSchema = z.object({ callee: z.string(), arity: z.number(), names: z.array(z.string()) });
export type Widened = z.infer<typeof widenedSchema>;

export async function widenedFunctions(path: string, base: string, result: string): Promise<Widened[]> {
  const signatures = async (text: string): Promise<Widened[]> => (await withSyntax(path, text, signaturesIn)) ?? [];
  const [old, fresh] = [await signatures(base), await signatures(result)];
  return fresh.flatMap(({ callee, names: now }) => {
    const namesakes = old.filter((each) => each.callee === callee);
    const names = now.filter((name) => !namesakes.some((each) => each.names.includes(name)));
    // To rename a parameter is to add none.
    const hasMore = namesakes.length > 0 && namesakes.every((each) => each.names.length < now.length);
    return hasMore ? { callee, names, arity: Math.max(...namesakes.map(({ arity }) => arity)) } : [];
  });
}

const CONSTRUCTOR = /^(constructor|__init__)$/;
const GATHERS = /^(\.\.\.|\*\w)/;

function signaturesIn(root: Node): Widened[] {
  return present(root.descendantsOfType(['formal_parameters', 'parameters'])).flatMap((list) => {
    const owner = list.parent!;
    const own = nameOf(owner) ?? nameOf(owner.parent);
    const callee = own && CONSTRUCTOR.test(own) ? nameOf(owner.parent?.parent) : own;
    const parameters = present(list.namedChildren).filter(
      ({ type, text }) => !/comment|separator/.test(type) && !/^(self|cls|this)\b/.test(text),
    );
    const isVariadic = parameters.some(({ text }) => GATHERS.test(text)) || /\barguments\b/.test(owner.text);
    const arity = isVariadic ? Number.MAX_SAFE_INTEGER : parameters.length;
    return callee ? { callee, arity, names: parameters.flatMap(namesIn) } : [];
  });
}

const present = (nodes: (Node | null)[]): Node[] => nodes.filter((node) => !!node);

/** That of a declaration, or of what an anonymous function is assigned to. */
const nameOf = (node?: Node | null): string | undefined =>
  ['name', 'left', 'key'].map((field) => node?.childForFieldName(field)?.text.split('.').at(-1)).find(Boolean);

/** A parameter's name, or the keys that it takes apart. */
function namesIn(parameter: Node): string[] {
  const keys = present(parameter.descendantsOfType('shorthand_property_identifier_pattern'));
  return (keys.length ? keys : present(parameter.descendantsOfType('identifier')).slice(0, 1)).map(({ text }) => text);
}
