// No byte outside an accepted hunk changes, with format on save, trimming and auto save all on.
import iconv from 'iconv-lite';
import assert from 'node:assert/strict';
import { chmodSync, lstatSync, statSync, symlinkSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { saveExactly } from '../../../src/editor/review/save';
import { eventually } from '../harness/eventually';
import { execute, withSettings } from './scene';

const as = (encoding) => (text) => Buffer.from(iconv.encode(text, encoding));

/** Each has `old` on its first and last lines, and between them something that saving would tidy. */
const KINDS = {
  'UTF-8 with no final newline': { text: 'old 1\n中文  \nold 2' },
  'UTF-8 with a BOM and two final newlines': { text: '\ufeffold 1\n中文  \nold 2\n\n' },
  CRLF: { text: 'old 1\r\nkept  \r\nold 2\r\n' },
  'mixed line endings': { text: 'old 1\r\nkept  \nalso\rand\r\nold 2\n' },
  'invalid bytes': { text: 'old 1\n\xff\xc3 kept  \nold 2\n', encode: as('latin1') },
  'UTF-16LE': { text: '\ufeffold 1\r\n中文  \r\nold 2\r\n', encode: as('utf16le') },
  'UTF-16BE': { text: '\ufeffold 1\n中文  \nold 2\n', encode: as('utf16be') },
  'UTF-16 with no BOM': { text: 'old 1\nkept  \nold 2\n', encode: as('utf16le'), encoding: 'utf16le' },
  GBK: { text: 'old 1\n// 中文注释  \nold 2\n', encode: as('gbk'), encoding: 'gbk', fresh: '新' },
  'GBK that is open as UTF-8': { text: 'old 1\n// 中文注释  \nold 2\n', encode: as('gbk') },
  'Latin-1': { text: 'old 1\ncafé  \nold 2\n', encode: as('latin1'), encoding: 'iso88591', fresh: 'né' },
};

const keepsBytes = ({ text, encode = as('utf8'), encoding, fresh = 'new' }) =>
  async function (scene) {
    const holds = (content) => scene.holds({ 'a.txt': encode(content) });
    scene.write({ 'a.txt': encode(text) });
    if (encoding) await scene.open('a.txt', encoding);
    const [first, last] = await scene.propose(
      ...[1, 2].map((n) => ({ at: 'a.txt', old: `old ${n}`, new: `${fresh} ${n}` })),
    );
    holds(text);

    await scene.review.accept([last]);
    const half = text.replace('old 2', `${fresh} 2`);
    holds(half);
    await scene.review.accept([first]);
    holds(text.replaceAll('old', fresh));
    assert(!vscode.window.activeTextEditor.document.isDirty);

    await execute('undo');
    await eventually(() => (scene.statesAre('pending', 'accepted'), holds(half)));
    await scene.review.settled();
    await execute('redo');
    await eventually(() => (scene.statesAre('accepted', 'accepted'), holds(text.replaceAll('old', fresh))));
    assert(await scene.review.revert());
    holds(text);
  };

export const bytes = {
  ...Object.fromEntries(
    Object.entries(KINDS).map(([name, kind]) => [
      `accept, Undo, Redo and revert are exact in ${name}`,
      keepsBytes(kind),
    ]),
  ),

  async 'a file that is not open is read in the encoding of the settings, which must hold the new text'(scene) {
    await withSettings({ 'files.encoding': 'gbk' }, async () => {
      scene.write({ 'a.txt': as('gbk')('中文 old\n') });
      assert.deepEqual(await scene.propose({ at: 'a.txt', old: '中文 old', new: '中文 😀' }), []);
      assert.match(scene.told, /gbk\) cannot hold "😀"/);
      await scene.review.accept(await scene.propose({ at: 'a.txt', old: '中文 old', new: '中文 新' }));
      scene.holds({ 'a.txt': as('gbk')('中文 新\n') });
    });
  },

  async 'a file keeps the encoding that it had for the run when the editor has forgotten it'(scene) {
    scene.write({ 'a.txt': as('gbk')('中文 old\n') });
    await scene.open('a.txt', 'gbk');
    const hunks = await scene.propose({ at: 'a.txt', old: 'old', new: '新' });
    await scene.open('a.txt', 'utf8');
    await scene.review.accept(hunks);
    scene.holds({ 'a.txt': as('gbk')('中文 新\n') });
    assert.equal(vscode.window.activeTextEditor.document.getText(), '中文 新\n');
  },

  async 'a file whose hunks were never shown is exact too'(scene) {
    const files = (word) => ({
      'a.txt': `${word}\n`,
      'b.txt': `\ufeff${word}  `,
      'c.txt': as('utf16le')(`\ufeff${word}`),
    });
    scene.write(files('old'));
    await scene.review.accept(
      await scene.propose(...Object.keys(files('')).map((at) => ({ at, old: 'old', new: '新' }))),
    );
    scene.holds(files('新'));
  },

  async 'lines that a model ends with LF get the endings of a CRLF file'(scene) {
    scene.write({ 'a.txt': 'one\r\ntwo\r\nthree\r\n' });
    await scene.review.accept(await scene.propose({ at: 'a.txt', old: 'one\ntwo', new: 'one\n$& $$\ntwo' }));
    scene.holds({ 'a.txt': 'one\r\n$& $$\r\ntwo\r\nthree\r\n' });
  },

  async 'a formatter that drops unused imports never sees an accepted one'(scene) {
    const formatter = vscode.languages.registerDocumentFormattingEditProvider('plaintext', {
      provideDocumentFormattingEdits: (document) =>
        document.getText().includes('use(fmt)') ? [] : [vscode.TextEdit.delete(new vscode.Range(0, 0, 1, 0))],
    });
    try {
      scene.write({ 'a.txt': 'import os\nmain\nuse(os)\n', 'b.txt': 'old  \nkept  ' });
      const [theImport, ...others] = await scene.propose(
        { at: 'a.txt', old: 'import os', new: 'import fmt\nimport os' },
        { at: 'a.txt', old: 'use(os)', new: 'use(fmt)' },
        { at: 'b.txt', old: 'old', new: 'new' },
      );
      await scene.review.accept([theImport]);
      scene.holds({ 'a.txt': 'import fmt\nimport os\nmain\nuse(os)\n' });
      await scene.review.accept(others);
      scene.holds({ 'a.txt': 'import fmt\nimport os\nmain\nuse(fmt)\n', 'b.txt': 'new  \nkept  ' });

      await (await scene.type('b.txt', 1, 'x')).save();
      scene.holds({ 'b.txt': 'xkept\n' });
    } finally {
      formatter.dispose();
    }
  },

  async 'an auto save that comes first does no harm'(scene) {
    await withSettings({ 'files.autoSave': 'afterDelay', 'files.autoSaveDelay': 0 }, async () => {
      // Each file is another race, and every other one has line endings that the editor cannot write back.
      const files = (word) =>
        Object.fromEntries(
          [...'abcdefgh'].map((name, n) => [`${name}.txt`, `${word}${n % 2 ? '\r' : ''}\nkept  \nend`]),
        );
      scene.write(files('old'));
      await scene.review.accept(
        await scene.propose(...Object.keys(files('old')).map((at) => ({ at, old: 'old', new: 'new' }))),
      );
      await eventually(() => assert(vscode.workspace.textDocuments.every(({ isDirty }) => !isDirty)));
      scene.holds(files('new'));
    });
  },

  async 'an auto save that another extension holds up does no harm'(scene) {
    await withSettings({ 'files.autoSave': 'afterDelay', 'files.autoSaveDelay': 0 }, async () => {
      scene.write({ 'a.txt': 'old\nkept  \nend' });
      const hunks = await scene.propose({ at: 'a.txt', old: 'old', new: 'new' });
      const listeners = vscode.Disposable.from(
        vscode.workspace.onWillSaveTextDocument((event) => event.waitUntil(setTimeout(700))),
        // Stalls Fleet between its edit and its save, so that the auto save starts first.
        vscode.workspace.onDidChangeTextDocument(() =>
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50),
        ),
      );
      await scene.review.accept(hunks).finally(() => listeners.dispose());
      await eventually(() => assert(vscode.workspace.textDocuments.every(({ isDirty }) => !isDirty)));
      scene.holds({ 'a.txt': 'new\nkept  \nend' });
    });
  },

  async 'a blank line that is typed just as a hunk is saved is not taken for tidying'(scene) {
    await withSettings({ 'files.autoSave': 'afterDelay' }, async () => {
      scene.write({ 'a.txt': 'new\nkept\n' });
      await saveExactly(await scene.type('a.txt', 1, '\n'), Buffer.from('new\nkept\n'));
      scene.holds({ 'a.txt': 'new\n\nkept\n' });
    });
  },

  async 'modes and links are kept'(scene) {
    if (process.platform === 'win32') return;
    scene.write({ 'plain.txt': 'old\n', 'mixed.txt': 'old\r\nkept\n' });
    for (const name of ['plain.txt', 'mixed.txt']) {
      chmodSync(scene.file(name), 0o750);
      symlinkSync(name, scene.file(`to-${name}`));
    }
    const edits = ['to-plain.txt', 'to-mixed.txt'].map((at) => ({ at, old: 'old', new: 'new' }));
    await scene.review.accept(await scene.propose(...edits));
    scene.holds({ 'plain.txt': 'new\n', 'mixed.txt': 'new\r\nkept\n' });
    for (const name of ['plain.txt', 'mixed.txt']) {
      assert.equal(statSync(scene.file(name)).mode & 0o777, 0o750);
      assert(lstatSync(scene.file(`to-${name}`)).isSymbolicLink());
    }
  },
};
