import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import { withSyntax } from './syntax';

export interface Definition {
  /** `parse`, `Class.method`, or for a callback the call that takes it: `test('adds')`. */
  name: string;
  startLine: number;
  endLine: number;
  isClass: boolean;
  docstring?: { startLine: number; endLine: number };
}

type Lines = Pick<Definition, 'startLine' | 'endLine'>;

/** The name of a test's callback. It captures the title as the source writes it. */
export const TEST_CALL = /^(?:\w+\.)?(?:test|it|specify)(?:\.\w+)*\((.*)\)$/s;

const words = (list: string): string[] => list.trim().split(/\s+/);
const FUNCTIONS = words(`function_declaration generator_function_declaration function_expression generator_function
  arrow_function method_definition function_definition function_item method_declaration constructor_declaration
  local_function_statement method singleton_method do_block`);
const CLASSES = words(`class class_declaration abstract_class_declaration class_definition class_specifier
  interface_declaration enum_declaration record_declaration struct_declaration trait_declaration impl_item trait_item`);
const DECLARATIONS =
  words(`variable_declarator type_alias_declaration assignment assignment_expression const_spec var_spec
  type_spec const_item static_item struct_item enum_item type_item macro_definition init_declarator struct_specifier`);
const NAME_FIELDS: Record<string, string> = {
  variable_declarator: 'name',
  assignment_expression: 'left',
  pair: 'key',
  field_definition: 'property',
  public_field_definition: 'name',
};

/** A file's classes and functions, outer before inner. Empty for a language with no grammar. */
export const outline = async (path: string, text: string): Promise<Definition[]> =>
  (await withSyntax(path, text, definitionsIn)) ?? [];

/** The constants, variables and types of this name that are declared outside any function. */
export async function declarationsOf(path: string, text: string, name: string): Promise<Lines[]> {
  const isLocal = (node: TreeSitter.Node | null): boolean =>
    !!node && (FUNCTIONS.includes(node.type) || isLocal(node.parent));
  const read = (root: TreeSitter.Node): Lines[] =>
    root.descendantsOfType(DECLARATIONS).flatMap((node) => {
      const own = node?.childForFieldName('name') ?? node?.childForFieldName('left') ?? node?.firstNamedChild;
      const isWanted = own?.text.replace(/^(module\.)?exports\./, '') === name && !isLocal(node);
      return isWanted ? { startLine: node!.startPosition.row + 1, endLine: node!.endPosition.row + 1 } : [];
    });
  return (await withSyntax(path, text, read)) ?? [];
}

function definitionsIn(root: TreeSitter.Node): Definition[] {
  const definitions: Definition[] = [];
  const enclosing: { end: number; className?: string; isNamedFunction: boolean }[] = [];
  for (const node of root.descendantsOfType([...FUNCTIONS, ...CLASSES])) {
    if (!node?.isNamed) continue;
    while (enclosing.length && enclosing.at(-1)!.end <= node.startIndex) enclosing.pop();
    const outer = enclosing.at(-1);
    const isClass = CLASSES.includes(node.type);
    const ownName = nameOf(node);
    const name = ownName ?? callbackName(node);
    // A callback inside a named function is read as part of it, unless it is a test.
    if (!name || (!ownName && outer?.isNamedFunction && !TEST_CALL.test(name))) continue;
    const owner = outer?.className ?? receiverOf(node);
    const whole = node.parent?.type === 'decorated_definition' ? node.parent : node;
    definitions.push({
      name: owner ? `${owner}.${name}` : name,
      startLine: whole.startPosition.row + 1,
      endLine: whole.endPosition.row + 1,
      isClass,
      docstring: docstringOf(node),
    });
    enclosing.push({
      end: node.endIndex,
      className: isClass ? name : undefined,
      isNamedFunction: !isClass && !!ownName,
    });
  }
  return definitions;
}

/** Python documents a definition inside it, with a string as its first statement. */
function docstringOf(node: TreeSitter.Node): Definition['docstring'] {
  const body = node.childForFieldName('body');
  const first = body?.type === 'block' ? body.firstNamedChild : undefined;
  if (first?.type !== 'expression_statement' || first.firstChild?.type !== 'string') return undefined;
  return { startLine: first.startPosition.row + 1, endLine: first.endPosition.row + 1 };
}

function nameOf(node: TreeSitter.Node): string | undefined {
  const parent = node.parent!;
  const field = NAME_FIELDS[parent.type];
  const given = definedProperty(parent) ?? (field ? parent.childForFieldName(field)?.text : undefined);
  const own = node.childForFieldName(node.type === 'impl_item' ? 'type' : 'name')?.text ?? declaredName(node);
  const name = given === 'module.exports' ? (own ?? given) : (given ?? own);
  return name
    ?.replace(/^(this|(module\.)?exports)\.|\.prototype(?=\.)|<.*|['"\s]/gs, '')
    .replaceAll('::', '.')
    .slice(0, 80);
}

/** `Object.defineProperty(A.prototype, 'b', { get: ... })` is how a compiler writes the accessor `A.b`. */
function definedProperty(pair: TreeSitter.Node): string | undefined {
  const list = pair.type === 'pair' ? pair.parent!.parent! : undefined;
  if (list?.type !== 'arguments' || list.previousSibling?.text !== 'Object.defineProperty') return undefined;
  const [owner, key] = list.namedChildren;
  return key?.type === 'string' ? `${owner!.text}.${key.text}` : undefined;
}

/** C and C++ bury a function's name under its pointer and parameter declarators. */
function declaredName(node: TreeSitter.Node): string | undefined {
  return node.childForFieldName('declarator')?.descendantsOfType('function_declarator')[0]?.firstChild?.text;
}

/** Go names a method's type beside it. */
function receiverOf(node: TreeSitter.Node): string | undefined {
  return node.childForFieldName('receiver')?.descendantsOfType('type_identifier')[0]?.text;
}

function callbackName(node: TreeSitter.Node): string | undefined {
  const parent = node.parent!;
  if (parent.type === 'export_statement') return 'default';
  const call = parent.type === 'arguments' ? parent.parent! : parent;
  const callee = (call.childForFieldName('function') ?? call.childForFieldName('method'))?.text;
  if (!callee) return undefined;
  const label = call.childForFieldName('arguments')?.firstNamedChild;
  const labelled = label && !label.equals(node) && `${/^[\w$.]*/.exec(callee)![0]}(${label.text.slice(0, 200)})`;
  // A loop over a table works out the titles of its tests.
  if (labelled && (label.type.includes('string') || TEST_CALL.test(labelled))) return labelled;
  // A wrapped function, as in `const Row = memo(() => ...)`, goes by its variable.
  return call.parent?.type === 'variable_declarator' ? nameOf(call) : undefined;
}
