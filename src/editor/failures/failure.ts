import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Task } from '../../schemas/task';
import { pathOf, placesAt } from '../paths';

/** What one of the editor's places knows about a failure. Empty when it has nothing to give. */
export type Failure = Partial<Pick<Task, 'problem' | 'trace' | 'check' | 'places' | 'notes'>>;

/** Text in these tells of a fault somewhere else. In any other language, the selected code is itself the suspect. */
const PROSE = ['log', 'plaintext', 'markdown', 'json', 'jsonl'];

/** The selection in an editor or the Output panel, or all of an Output channel in which nothing is selected. */
export function editorSelection(clicked?: vscode.Uri): Failure {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const editor = [activeTextEditor, ...visibleTextEditors].find(
    (each) => each && (!clicked || each.document.uri.toString() === clicked.toString()),
  );
  if (!editor) return {};
  const { document, selection } = editor;
  const selections = editor.selections.filter(({ isEmpty }) => !isEmpty).sort((a, b) => a.start.compareTo(b.start));
  if (!selections.length) return document.uri.scheme === 'output' ? { trace: document.getText() } : {};
  return {
    trace: selections.map((range) => document.getText(range)).join('\n'),
    places: PROSE.includes(document.languageId) ? undefined : placesAt(document.uri, selection),
  };
}

/** Errors that the editor has underlined, as a compiler would print them. */
export function problems(uri: vscode.Uri, errors: vscode.Diagnostic[]): Failure {
  const at = (file: vscode.Uri, { start }: vscode.Range): string =>
    `${pathOf(file) ?? file.fsPath}:${start.line + 1}:${start.character + 1}`;
  const lines = errors.flatMap(({ range, message, source, code, relatedInformation = [] }) => {
    const rule = [source, typeof code === 'object' ? code.value : code].filter(Boolean).join(' ');
    return [
      `${at(uri, range)}: error: ${message}${rule && ` (${rule})`}`,
      ...relatedInformation.map(({ location, message }) => `${at(location.uri, location.range)}: note: ${message}`),
    ];
  });
  return { trace: lines.join('\n'), places: errors.flatMap(({ range }) => placesAt(uri, range)) };
}

/** A test's row gives the test alone. Only a failure's own menu and button give its message. */
export type TestTarget = vscode.TestItem | { test?: vscode.TestItem; message: vscode.TestMessage };

export function failedTest(target: TestTarget): Failure {
  const { test, message } = 'message' in target ? target : { test: target, message: undefined };
  return {
    problem: test && t('The test “{0}” fails.', test.label),
    trace: message && textOf(message),
    places: [...placesAt(message?.location?.uri, message?.location?.range), ...placesAt(test?.uri, test?.range)],
  };
}

function textOf({ message, expectedOutput, actualOutput }: vscode.TestMessage): string {
  return [
    typeof message === 'string' ? message : message.value,
    expectedOutput !== undefined && `Expected: ${expectedOutput}`,
    actualOutput !== undefined && `Actual: ${actualOutput}`,
  ]
    .filter(Boolean)
    .join('\n');
}
