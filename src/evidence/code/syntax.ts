import { extname } from 'node:path';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import TreeSitter from '@vscode/tree-sitter-wasm';
import { requireShipped } from '../../assets';

const EXTENSIONS = {
  javascript: 'js jsx mjs cjs',
  typescript: 'ts mts cts',
  tsx: 'tsx',
  python: 'py pyi',
  go: 'go',
  rust: 'rs',
  java: 'java',
  'c-sharp': 'cs',
  cpp: 'c h cc cpp cxx hh hpp',
  ruby: 'rb rake',
  php: 'php',
  bash: 'sh bash',
};
const GRAMMARS = new Map(
  Object.entries(EXTENSIONS).flatMap(([grammar, list]) => list.split(' ').map((ending) => [`.${ending}`, grammar])),
);

/** Past either of these a file is generated or minified, and its functions are no use by name or by line. */
const MAX_CHARACTERS = 1_000_000;
const MAX_AVERAGE_LINE = 1000;
const SLICE_MS = 20;

let runtime: Promise<void> | undefined;
const languages = new Map<string, Promise<TreeSitter.Language>>();

const shipped = (file: string): string => requireShipped.resolve(`@vscode/tree-sitter-wasm/wasm/${file}`);

export const grammarOf = (path: string): string | undefined => GRAMMARS.get(extname(path).toLowerCase());

/** Parsing does this itself. A caller that is about to wait can have it done meanwhile. */
export const loadParser = (): Promise<void> => (runtime ??= TreeSitter.Parser.init({ locateFile: shipped }));

/** Lends a file's syntax tree, which has `\n` for every line ending. Undefined for a language with no grammar. */
export async function withSyntax<T>(
  path: string,
  text: string,
  read: (root: TreeSitter.Node) => T,
): Promise<T | undefined> {
  const grammar = grammarOf(path);
  if (!grammar || text.length > MAX_CHARACTERS) return undefined;
  const lines = text.split(/\r\n?|\n/);
  if (text.length / lines.length > MAX_AVERAGE_LINE) return undefined;
  const tree = await parse(lines.join('\n'), grammar);
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

async function parse(text: string, grammar: string): Promise<TreeSitter.Tree> {
  const { Parser, Language } = TreeSitter;
  await loadParser();
  if (!languages.has(grammar)) languages.set(grammar, Language.load(shipped(`tree-sitter-${grammar}.wasm`)));
  const parser = new Parser().setLanguage(await languages.get(grammar)!);
  try {
    // A parse that is stopped goes on from the same place, so a long file need not hold up the event loop.
    for (;;) {
      const deadline = performance.now() + SLICE_MS;
      const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
      if (tree) return tree;
      await yieldToEventLoop();
    }
  } finally {
    parser.delete();
  }
}
