// A test can pass because its assertion is never reached, or its error is swallowed. A tripwire makes that assertion
// fail whatever the code does, so a test that still passes has checked nothing there.
import type { Node } from '@vscode/tree-sitter-wasm';
import { grammarOf, withSyntax } from '../../evidence/code/syntax';

/** A frame of a failure's trace. Both count from 1. */
export interface Position {
  line: number;
  column?: number;
}

const inJavaScript = (code: string): string =>
  `{ throw Object.assign(new Error(), { name: 'AssertionError', code: 'ERR_ASSERTION' }); ${code} }`;

/** Each takes a statement or a lambda's body. Compilers still have to see its variables used. */
const TRIPWIRES: Record<string, (code: string) => string> = {
  javascript: inJavaScript,
  typescript: inJavaScript,
  tsx: inJavaScript,
  python: () => "__import__('unittest').TestCase().fail()",
  go: (code) => `{ func() { panic(0) }(); ${code} }`,
  rust: (code) => `{ assert!(false); ${code} }`,
  java: (code) => `{ if (true) throw new AssertionError(); ${code}; }`,
};

const BLOCK = /^(program|module|source_file|statement_block|block|statement_list)$/;
const LAMBDA = /^(arrow_function|function_expression|lambda|lambda_expression|func_literal|closure_expression)$/;
const FUNCTION = /^(function|method)_(declaration|definition|item)$/;
const BRANCH = /^(if|try|switch|match|select|\w+_switch)_(statement|expression)$/;
const LOOP = /^(for|for_in|enhanced_for|while|do|loop)_(statement|expression)$/;
const DECLARES_TEST = /^(\w+\.)?(test|it|specify)\b/;
const ASSERTS = /assert|expect|should|\brequire\.|\bt\.\w+\(/i;
/** A test that is well does not get here. Its assertion is the condition that leads here. */
const ONLY_FAILS =
  /^(return )?(throw\b|raise\b|assert False\b|(\w+\.)*(fail|ifError|unreachable|reject|done|Fail\w*|Errorf?|Fatalf?|panic|exit)!?\()/;

/**
 * The file with a tripwire for each failure that needs one, and which those are. A failure is its frames in this file,
 * innermost first.
 */
export async function layTripwires(
  path: string,
  text: string,
  failures: Position[][],
): Promise<{ text: string; isWired: boolean[] } | undefined> {
  const wire = TRIPWIRES[grammarOf(path) ?? ''];
  const plain = text.replace(/\r\n?/g, '\n');
  const lines = plain.split('\n');
  return (
    wire &&
    withSyntax(path, plain, (root) => {
      const statementAt = ({ line, column }: Position): Node | undefined => {
        const place = { row: line - 1, column: column ? column - 1 : (lines[line - 1] ?? '').search(/\S|$/) };
        return lineage(root.descendantForPosition(place)).find(isStatement);
      };
      const targets = failures.map((frames) => {
        const [innermost, ...callers] = frames.flatMap((frame) => statementAt(frame) ?? []);
        const assertion = innermost && assertionOf(innermost);
        return assertion && [assertion, ...callers].some(canBePassedBy) ? assertion : undefined;
      });
      let [wired, untouched] = [plain, plain.length];
      for (const node of targets.filter((each) => !!each).sort((a, b) => b.startIndex - a.startIndex)) {
        if (node.endIndex > untouched) continue;
        wired = wired.slice(0, node.startIndex) + wire(node.text) + wired.slice(node.endIndex);
        untouched = node.startIndex;
      }
      return { text: wired, isWired: targets.map(Boolean) };
    })
  );
}

/** The node and those around it, from the inside out. */
const lineage = (node: Node | null): Node[] => (node ? [node, ...lineage(node.parent)] : []);

const isFunction = ({ type }: Node): boolean => LAMBDA.test(type) || FUNCTION.test(type);

const isStatement = (node: Node): boolean =>
  !BLOCK.test(node.type) &&
  !!node.parent &&
  (node.type.endsWith('_statement') ||
    BLOCK.test(node.parent.type) ||
    (LAMBDA.test(node.parent.type) && !!node.parent.childForFieldName('body')?.equals(node)));

/** The statement that a passing test must still come to. */
function assertionOf(statement: Node): Node | undefined {
  if (!ONLY_FAILS.test(statement.text)) return ASSERTS.test(statement.text) ? statement : undefined;
  const around = lineage(statement);
  const end = around.findIndex((node) => isFunction(node) || LOOP.test(node.type));
  return around.slice(0, end).findLast(({ type }) => BRANCH.test(type));
}

/** Whether its test can end well without it: it is in a branch, a loop or a callback, or after a `return`. */
function canBePassedBy(statement: Node): boolean {
  const around = lineage(statement.parent);
  const owner = around.find(isFunction) ?? around.at(-1)!;
  const isCallback = LAMBDA.test(owner.type) && !DECLARES_TEST.test(owner.parent?.parent?.text ?? '');
  return (
    isCallback ||
    around.slice(0, around.indexOf(owner)).some(({ type }) => !BLOCK.test(type)) ||
    /\breturn\b/.test(owner.text.slice(0, statement.startIndex - owner.startIndex))
  );
}
