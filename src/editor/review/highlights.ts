import * as vscode from 'vscode';
import { kindOf } from '../../runs/reducer';
import { isShownIn, rangeOf, type WaitingHunk } from './waiting';

const lineStyle = (background: string, ruler: string, textDecoration?: string): vscode.TextEditorDecorationType =>
  vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    textDecoration,
    backgroundColor: new vscode.ThemeColor(background),
    overviewRulerColor: new vscode.ThemeColor(ruler),
  });

type Decoration = vscode.DecorationOptions & { style: keyof Highlights['styles'] };

/** Colours the lines that would go, those of a new file and those in conflict, and writes new words among the old. */
export class Highlights implements vscode.Disposable {
  private readonly styles = {
    going: lineStyle('diffEditor.removedTextBackground', 'editorOverviewRuler.deletedForeground', 'line-through'),
    coming: lineStyle('diffEditor.insertedLineBackground', 'editorOverviewRuler.addedForeground'),
    conflict: lineStyle('inputValidation.warningBackground', 'editorOverviewRuler.warningForeground'),
    words: vscode.window.createTextEditorDecorationType({
      backgroundColor: new vscode.ThemeColor('diffEditor.removedTextBackground'),
      textDecoration: 'line-through',
      overviewRulerColor: new vscode.ThemeColor('editorOverviewRuler.modifiedForeground'),
      after: {
        color: new vscode.ThemeColor('editor.foreground'),
        backgroundColor: new vscode.ThemeColor('diffEditor.insertedTextBackground'),
        // High-contrast themes have this border in place of the background.
        border: '1px solid var(--vscode-diffEditor-insertedTextBorder, transparent)',
      },
    }),
  };
  private readonly listener = vscode.window.onDidChangeVisibleTextEditors(() => this.show(this.waiting));
  private waiting: WaitingHunk[] = [];

  show(waiting: WaitingHunk[]): void {
    this.waiting = waiting;
    for (const editor of vscode.window.visibleTextEditors) {
      const marks = waiting.filter(isShownIn(editor.document.uri)).flatMap(decorationsOf);
      for (const [name, style] of Object.entries(this.styles)) {
        editor.setDecorations(
          style,
          marks.filter((mark) => mark.style === name),
        );
      }
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.listener, ...Object.values(this.styles)).dispose();
  }
}

function decorationsOf(hunk: WaitingHunk): Decoration[] {
  const { file, fits, line: first, going, coming, marks, why } = hunk;
  if (!fits) return [{ style: 'conflict', range: rangeOf(hunk) }];
  const lines = (line: number, count: number): vscode.Range => new vscode.Range(line, 0, line + count - 1, 0);
  if (!marks) {
    const kind = kindOf(file);
    const { length } = kind === 'new' ? coming : going;
    return kind === 'moved' || !length ? [] : [{ style: kind === 'new' ? 'coming' : 'going', range: lines(0, length) }];
  }
  const hoverMessage = new vscode.MarkdownString().appendCodeblock(why, 'text');
  return [
    ...marks.going.map((line): Decoration => ({ style: 'going', range: lines(first + line, 1), hoverMessage })),
    ...marks.rewordings.map(({ line, start, end, text }): Decoration => ({
      style: 'words',
      range: new vscode.Range(first + line, start, first + line, end),
      hoverMessage,
      renderOptions: text ? { after: { contentText: text.replace(/\s/g, '\u00a0') } } : undefined,
    })),
  ];
}
