// A test can pass because its assertion is never reached, or its error is swallowed. A tripwire makes that assertion
// fail whatever the code does, so a test that still passes has checked nothing there.
import type { Node } from '@vscode/tree-sitter-wasm';
import { grammarOf, withSyntax } from '../../evidence/code/syntax';

/** A frame of a failure's trace. Both count from 1. */
export interface Position {
  line: number;
  column?: number;
  /** The error says that what is called here asserts, whatever its name. */
  asserts?: boolean;
  /** Python gives no column, but names the frame. */
  isInLambda?: boolean;
}

const THROW = "throw Object.assign(new Error(), { name: 'AssertionError', code: 'ERR_ASSERTION' });";
const JAVA_THROW = '((java.util.function.BooleanSupplier) () -> { throw new AssertionError(); }).getAsBoolean()';
const inJavaScript = (code: string, node: Node): string =>
  isGuarded(node) || isOperand(node) ? `((() => { ${THROW} })(), ${code})` : `{ ${THROW} ${code} }`;

/** Each takes a statement, or what stands for one. Compilers still have to see its variables used. */
const TRIPWIRES: Record<string, (code: string, node: Node) => string> = {
  javascript: inJavaScript,
  typescript: inJavaScript,
  tsx: inJavaScript,
  python: () => "__import__('unittest').TestCase().fail()",
  go: (code, node) =>
    isOperand(node) ? `func() bool { panic(0) }() && ${code}` : `{ func() { panic(0) }(); ${code} }`,
  rust: (code) => `{ assert!(false); ${code} }`,
  java: (code, node) =>
    isOperand(node) ? `${JAVA_THROW} && ${code}` : `{ if (true) throw new AssertionError(); ${code}; }`,
};

const BLOCK = /^(program|module|source_file|statement_block|block|statement_list)$/;
const LAMBDA = /^(arrow_function|function_expression|lambda|lambda_expression|func_literal|closure_expression)$/;
const FUNCTION = /^(function|method)_(declaration|definition|item)$/;
const BRANCH = /^(if|try|switch|match|select|\w+_switch)_(statement|expression)$/;
const HANDLER = /^(except|catch)_clause$/;
const LOOP = /^(for|for_in|enhanced_for|while|do|loop)_(statement|expression)$/;
const COMPREHENSION = /_comprehension$|^generator_expression$/;
const DECLARES_TEST = /^(\w+\.)?(test|it|specify)\b/;
const ASSERTS = /assert|expect|should|\brequire\.|\bt\.\w+\(|^[\w.]+\(t,/i;
/** It says what must not be there, as of warnings or a caught error. */
const MAY_GO_UNUSED =
  /\b(is not|not in|assert not)\b|assert .*!=|\.not\.|(\.not|Not|doesNot)[A-Z]|toBe(Undefined|Null|Falsy)/;
/** A test that is well does not get here. Its assertion is the condition that leads here. */
const ONLY_FAILS =
  /^(return )?(throw\b|raise\b|[\w.]*assert(\.ok|True|!)?[ (]([fF]alse|0)(?! *[\w=<>!])|(\w+\.)*(fail|ifError|unreachable|reject|done|Fail\w*|Errorf?|Fatalf?|panic|exit)!?\()/;
const WANTS_NOTHING = /(?<!Not)(None|Null)\(|\bis None\b/;
/** A result is set against the one that is wanted. */
const DIFFERS = /!==? *(?! |=|nil\b|null\b|None\b|undefined\b|"")|!\w+\.\w*Equal\w*\(/;

/**
 * The file with a tripwire for each failure that needs one, and which those are. A failure is its frames in this file,
 * innermost first. A file of helpers gets one only where a helper can pass its assertion by; else the call stands for it.
 */
export async function layTripwires(
  path: string,
  text: string,
  failures: Position[][],
  holdsHelpers = false,
): Promise<{ text: string; isWired: boolean[] } | undefined> {
  const wire = TRIPWIRES[grammarOf(path) ?? ''];
  const plain = text.replace(/\r\n?/g, '\n');
  const lines = plain.split('\n');
  return (
    wire &&
    withSyntax(path, plain, (root) => {
      const statementAt = ({ line, column, asserts, isInLambda }: Position): Node | undefined => {
        const lambda =
          isInLambda && root.descendantsOfType('lambda').find((node) => node?.endPosition.row === line - 1);
        if (lambda) return lambda.childForFieldName('body') ?? undefined;
        const place = { row: line - 1, column: column ? column - 1 : (lines[line - 1] ?? '').search(/\S|$/) };
        const statement = lineage(root.descendantForPosition(place)).find(isStatement);
        // With no column, an assertion may follow its `if` or `for` on the line.
        const within = statement && asserts && !column ? statementsIn(statement) : [];
        return within.find((node) => node.startPosition.row === place.row && ASSERTS.test(node.text)) ?? statement;
      };
      const targets = failures.map((frames) =>
        assertionsFor(
          frames.flatMap((frame) => statementAt(frame) ?? []),
          frames[0]?.asserts,
        ).filter((node) => !holdsHelpers || isConditional(node)),
      );
      let [wired, untouched] = [plain, plain.length];
      for (const node of targets.flat().sort((a, b) => b.startIndex - a.startIndex)) {
        if (node.endIndex > untouched) continue;
        wired = wired.slice(0, node.startIndex) + wire(node.text, node) + wired.slice(node.endIndex);
        untouched = node.startIndex;
      }
      return { text: wired, isWired: targets.map(({ length }) => length > 0) };
    })
  );
}

/** The node and those around it, from the inside out. */
const lineage = (node: Node | null): Node[] => (node ? [node, ...lineage(node.parent)] : []);

const isFunction = ({ type }: Node): boolean => LAMBDA.test(type) || FUNCTION.test(type);

/** The `b()` of a JavaScript statement such as `a && b()` or `a ? b() : c()`. */
function isGuarded(node: Node): boolean {
  const { parent } = node;
  if (!parent || !node.isNamed || node.tree.rootNode.type !== 'program' || parent.firstChild!.equals(node))
    return false;
  const isChoice = parent.type === 'ternary_expression' || /^(&&|\|\||\?\?)$/.test(parent.child(1)?.type ?? '');
  return isChoice && /^(expression_statement|arrow_function)$/.test(parent.parent!.type);
}

const isStatement = (node: Node): boolean =>
  !BLOCK.test(node.type) &&
  !!node.parent &&
  (node.type.endsWith('_statement') ||
    isGuarded(node) ||
    (COMPREHENSION.test(node.parent.type) && node.type === 'call' && /^[\w.]*assert/.test(node.text)) ||
    BLOCK.test(node.parent.type) ||
    (node.parent.type === 'match_arm' && !!node.parent.childForFieldName('value')?.equals(node)) ||
    (LAMBDA.test(node.parent.type) && !!node.parent.childForFieldName('body')?.equals(node)));

/**
 * The assertions of which a passing test must still come to one. None if it cannot help doing so. `statements` are the
 * failure's, innermost first.
 */
function assertionsFor(statements: Node[], asserts?: boolean): Node[] {
  const [innermost] = statements;
  const failed = innermost && assertionOf(innermost, asserts);
  // A helper may never be called.
  if (failed && !MAY_GO_UNUSED.test(failed.text)) {
    const [own, ...outer] = pastHelpers([failed, ...statements.slice(1)]);
    return outer.length || canBePassedBy(own!) ? [own!] : [];
  }
  // After a crash, or an assertion that a right fix may leave with nothing to check, any of the test's will do.
  const test = lineage(statements.at(-1) ?? null).find(isTest);
  const all = (test ? statementsIn(test) : []).flatMap((statement) => assertionOf(statement) ?? []);
  const others = all.filter((each) => !failed?.equals(each));
  return others.length && all.every(canBePassedBy) ? all : [];
}

/** Other calls may reach a helper's assertion too. Where the helper cannot pass it by, the call stands for it. */
function pastHelpers(statements: Node[]): Node[] {
  const [statement, call] = statements;
  const owner = lineage(statement!.parent).find(isFunction);
  const helper = (owner?.childForFieldName('name') ?? owner?.parent?.childForFieldName('name'))?.text;
  const standsFor = helper && call?.text.includes(`${helper}(`) && !holdsLoop(call) && !isConditional(statement!);
  return standsFor ? pastHelpers(statements.slice(1)) : statements;
}

const holdsLoop = (node: Node): boolean =>
  COMPREHENSION.test(node.type) || node.namedChildren.some((child) => !!child && holdsLoop(child));

/** Those that hold no other. */
function statementsIn(node: Node): Node[] {
  const inner = node.namedChildren.flatMap((child) => (child ? statementsIn(child) : []));
  return inner.length || !isStatement(node) ? inner : [node];
}

function assertionOf(statement: Node, asserts = false): Node | undefined {
  const onlyFails = ONLY_FAILS.test(statement.text);
  if (!onlyFails && !asserts && !ASSERTS.test(statement.text)) return undefined;
  const around = lineage(statement);
  const end = around.findIndex((node) => isFunction(node) || LOOP.test(node.type));
  const branches = around.slice(0, end).filter(({ type }) => BRANCH.test(type));
  if (!onlyFails && !(branches[0] && deniesBranch(statement, branches[0]))) return statement;
  // What only leads to a comparison, as `if ok` or a `case` does, is no part of it.
  const outermost = branches.findLast((branch) => branch.type === 'try_statement' || conditionOf(branch).includes('!'));
  return outermost && DIFFERS.test(conditionOf(outermost)) ? comparisonIn(outermost) : branches.at(-1);
}

/** In `if ok && got != want` too, `ok` only leads to the comparison. */
function comparisonIn(branch: Node): Node {
  const condition = branch.childForFieldName('condition')!;
  const both = condition.type === 'parenthesized_expression' ? condition.firstNamedChild! : condition;
  const [left, , right] = both.children;
  return right && isOperand(right) && !/!|\bnot\b/.test(left!.text) && !branch.childForFieldName('alternative')
    ? right
    : branch;
}

const isOperand = (node: Node): boolean => /^(&&|and)$/.test(node.previousSibling?.type ?? '');

/** It wants equal what its `if` has found to differ, or wants no error where one was caught. So it can only fail. */
function deniesBranch({ text, startIndex }: Node, branch: Node): boolean {
  const handler = branch.namedChildren.find(
    (part) => part && HANDLER.test(part.type) && part.startIndex <= startIndex && startIndex < part.endIndex,
  );
  const caught = handler && /(\w+)\)? *[:{]/.exec(handler.text)?.[1];
  if (caught) return WANTS_NOTHING.test(text) && new RegExp(`\\b${caught}\\b(?![.[])`).test(text);
  const condition = conditionOf(branch);
  const compared = condition.replace(/\w+\.\w*Equal\w*/, '').match(/\w+/g) ?? [];
  return (
    DIFFERS.test(condition) &&
    startIndex < (branch.childForFieldName('consequence')?.endIndex ?? 0) &&
    /==|equal|_eq|toBe\(/i.test(text) &&
    compared.every((word) => text.match(/\w+/g)!.includes(word))
  );
}

const conditionOf = (branch: Node): string => branch.childForFieldName('condition')?.text ?? '';

const isTest = (node: Node): boolean =>
  LAMBDA.test(node.type)
    ? DECLARES_TEST.test(node.parent?.parent?.text ?? '')
    : FUNCTION.test(node.type) && !lineage(node.parent).some(isFunction) && !/^(async )?function\b/.test(node.text);

/** Whether its test can end well without it: it is in a branch, a loop or a callback, or after a `return`. */
function canBePassedBy(statement: Node): boolean {
  const owner = lineage(statement.parent).find(isFunction);
  return (!!owner && !isTest(owner)) || isConditional(statement);
}

/** Within its own function. */
function isConditional(statement: Node): boolean {
  const around = lineage(statement.parent);
  const owner = around.find(isFunction) ?? around.at(-1)!;
  return (
    around.slice(0, around.indexOf(owner)).some(({ type }) => !BLOCK.test(type) && type !== 'expression_statement') ||
    /\breturn\b/.test(owner.text.slice(0, statement.startIndex - owner.startIndex))
  );
}
