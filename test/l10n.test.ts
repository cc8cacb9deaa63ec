import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';

const TRANSLATE = /^(?:(?:vscode\.)?l10n\.)?t$/;
const SHOWN_ATTRIBUTE = /^(?:alt|aria-description|aria-label|label|placeholder|summary|title)$/;
const WORD = /\b(?!Fleet\b)[a-z]{2}/i;

const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

/** The fixed texts that an expression may put on the page. */
function textsOf(node) {
  if (!node) return [];
  if (ts.isStringLiteralLike(node) || ts.isJsxText(node)) return [node.text];
  if (ts.isTemplateExpression(node)) return [node.head.text, ...node.templateSpans.map(({ literal }) => literal.text)];
  if (ts.isJsxExpression(node) || ts.isParenthesizedExpression(node)) return textsOf(node.expression);
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse].flatMap(textsOf);
  if (ts.isBinaryExpression(node) && !node.operatorToken.getText().includes('=')) {
    return [node.left, node.right].flatMap(textsOf);
  }
  return [];
}

function shownBy(node) {
  if (ts.isJsxElement(node) || ts.isJsxFragment(node)) return node.children.flatMap(textsOf);
  if (ts.isJsxAttribute(node) && SHOWN_ATTRIBUTE.test(node.name.getText())) return textsOf(node.initializer);
  return [];
}

/** What a source file asks to have translated, and where it has text that no translation can reach. */
function scan(file, source = readFileSync(file, 'utf8')) {
  const found = { messages: [], computed: [], bare: [] };
  function visit(node) {
    if (ts.isCallExpression(node) && TRANSLATE.test(node.expression.getText())) {
      const [message] = node.arguments;
      if (ts.isStringLiteralLike(message)) found.messages.push(message.text);
      else found.computed.push(`${file}: ${node.getText()}`);
    }
    for (const text of shownBy(node)) if (WORD.test(text)) found.bare.push(`${file}: ${text.trim()}`);
    ts.forEachChild(node, visit);
  }
  visit(ts.createSourceFile(file, source, ts.ScriptTarget.Latest, true));
  return found;
}

const scans = ['src', 'webview-ui']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, path)))
  .filter((file) => /\.tsx?$/.test(file))
  .map((file) => scan(file));
const bundle = readJson('l10n/bundle.l10n.zh-cn.json');

test('the scan tells translated text from computed and bare text', () => {
  const source = `
    <p className="note" title="Hint" aria-label={t('Note')}>
      Fleet · {vscode.l10n.t('Saved')} {t(name)} {done ? 'Done' : count} left {status === 'idle' && t('Idle')}
    </p>`;

  expect(scan('a.tsx', source)).toEqual({
    messages: ['Note', 'Saved', 'Idle'],
    computed: ['a.tsx: t(name)'],
    bare: ['a.tsx: Done', 'a.tsx: left', 'a.tsx: Hint'],
  });
});

test('every message is a literal', () => {
  expect(scans.flatMap(({ computed }) => computed)).toEqual([]);
});

test('no JSX holds bare English', () => {
  expect(scans.flatMap(({ bare }) => bare)).toEqual([]);
});

test('the bundle is sorted', () => {
  expect(Object.keys(bundle)).toEqual(Object.keys(bundle).toSorted());
});

describe.for([
  {
    file: 'l10n/bundle.l10n.zh-cn.json',
    english: Object.fromEntries(scans.flatMap(({ messages }) => messages.map((message) => [message, message]))),
  },
  { file: 'package.nls.zh-cn.json', english: readJson('package.nls.json') },
])('$file', ({ file, english }) => {
  const chinese = readJson(file);

  test('translates every text', () => {
    expect(Object.keys(english).filter((key) => !chinese[key] || chinese[key] === english[key])).toEqual([]);
  });

  test('holds no text that is no longer used', () => {
    expect(Object.keys(chinese).filter((key) => !(key in english))).toEqual([]);
  });

  test('has Chinese punctuation, and no tier under its English name', () => {
    const isMixed = (text) => /\p{Script=Han}[,;?!]|\b(mechanical|routine)\b/u.test(text.replace(/`.*?`|“.*?”/g, ''));
    expect(Object.values(chinese).filter(isMixed)).toEqual([]);
  });

  test('keeps every placeholder, icon and command link', () => {
    const slots = (text) => String(text.match(/\{\w+\}|\$\([\w~-]+\)|\(command:[^)]+\)/g)?.toSorted());
    const translated = Object.keys(english).filter((key) => chinese[key]);
    expect(translated.filter((key) => slots(chinese[key]) !== slots(english[key]))).toEqual([]);
  });
});
