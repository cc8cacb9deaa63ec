import * as vscode from 'vscode';
import { digest } from '../../runs/log';
import type { HunkState } from '../../schemas/events';
import { readSaved, type PlannedWrite } from './plan';
import { saveExactly } from './save';
import type { DocumentEdit, Version } from './write';

/** One entry that Fleet put on the editor's undo stack. */
interface Step {
  plan: Pick<PlannedWrite, 'from' | 'to' | 'current' | 'result'>;
  edit: DocumentEdit | undefined;
  hunks: string[];
  states: Record<Side, HunkState>;
  side?: Side;
}

type Side = keyof DocumentEdit;

interface Owner {
  decide(hunks: string[], state: HunkState): void;
  /** Runs a task when no other write is under way. */
  inTurn(task: () => Promise<void>): void;
}

/** Follows the editor's Undo and Redo, so that the state of a hunk and the saved file go back and forth with them. */
export class UndoTracker implements vscode.Disposable {
  private steps: Step[] = [];
  private readonly listeners: vscode.Disposable;

  constructor(private readonly owner: Owner) {
    const { workspace } = vscode;
    const onFiles = (): void => owner.inTurn(() => this.followFiles());
    this.listeners = vscode.Disposable.from(
      workspace.onDidChangeTextDocument((event) => this.followText(event)),
      workspace.onDidCreateFiles(onFiles),
      workspace.onDidDeleteFiles(onFiles),
      workspace.onDidRenameFiles(onFiles),
    );
  }

  record(step: Step): void {
    // An edit ends what could be redone in its file. A move or a deletion ends all that Undo could reach there.
    const isOver = (other: Step): boolean =>
      (isWholeFile(step) || other.side === 'before') && (isIn(other, step.plan.from) || isIn(other, step.plan.to));
    this.steps = [...this.steps.filter((other) => !isOver(other)), { ...step, side: 'after' }];
  }

  clear(): void {
    this.steps = [];
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private followText({ document, reason }: vscode.TextDocumentChangeEvent): void {
    const steps = reason ? this.steps.filter((step) => isIn(step, document.uri)) : [];
    if (!steps.length) return;
    const side = reason === vscode.TextDocumentChangeReason.Undo ? 'before' : 'after';
    const text = digest(document.getText());
    const reached = (step: Step): boolean => step.side !== side && step.edit?.[side].text === text;
    const step = side === 'before' ? steps.findLast(reached) : steps.find(reached);
    if (!step) return;
    // A moved file counts as taken back only once it is at its old path again.
    if (!isWholeFile(step)) this.turn(step, side);
    const known = steps.flatMap(({ edit }) => (edit ? [edit.before, edit.after] : []));
    this.owner.inTurn(() => saveIfUntouched(document, step.edit![side], known));
  }

  private async followFiles(): Promise<void> {
    for (const step of this.steps.filter(isWholeFile)) {
      const { from, to, current, result } = step.plan;
      const [atFrom, atTo] = [!!(await readSaved(from)), !!(await readSaved(to))];
      const moves = from.fsPath !== to.fsPath;
      if (atFrom === !!current && !(moves && atTo)) this.turn(step, 'before');
      else if (atTo === !!result && !(moves && atFrom)) this.turn(step, 'after');
    }
  }

  private turn(step: Step, side: Side): void {
    if (step.side === side) return;
    step.side = side;
    this.owner.decide(step.hunks, step.states[side]);
  }
}

const isIn = ({ plan }: Step, uri: vscode.Uri): boolean => plan.to.toString() === uri.toString();

const isWholeFile = ({ plan, edit }: Step): boolean => !edit || plan.from.fsPath !== plan.to.fsPath;

/** Left to the user's own save, an undone file would be formatted, or lose its odd bytes. */
async function saveIfUntouched(document: vscode.TextDocument, wanted: Version, known: Version[]): Promise<void> {
  const saved = await readSaved(document.uri);
  const isAsFleetLeftIt = !!saved && known.some(({ bytes }) => bytes?.equals(saved));
  if (wanted.bytes && isAsFleetLeftIt && digest(document.getText()) === wanted.text)
    await saveExactly(document, wanted.bytes);
}
