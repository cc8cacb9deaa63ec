import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { HunkState, ProposedFile } from '../../schemas/events';
import { endsOf, readSaved, type Direction } from './plan';
import { saveExactly, shows } from './save';

type Side = 'before' | 'after';

/** One entry that Fleet put on the editor's undo stack. */
interface Step {
  file: ProposedFile;
  direction: Direction;
  /** Undefined where there is no file. */
  bytes: Record<Side, Buffer | undefined>;
  hunks: string[];
  side?: Side;
}

interface Owner {
  decide(hunks: string[], state: HunkState): void;
  /** Runs a task when no other write is under way. */
  inTurn(task: () => unknown): void;
}

/** Follows the editor's Undo and Redo, so that the state of a hunk and the saved file go back and forth with them. */
export class UndoTracker implements vscode.Disposable {
  private steps: Step[] = [];
  private readonly listener = vscode.workspace.onDidChangeTextDocument((event) => this.followText(event));

  constructor(private readonly owner: Owner) {}

  record(step: Step): void {
    // An edit ends what could be redone in its file. A move or a deletion ends all that Undo could reach there.
    const { path, movedFrom } = step.file;
    const isOver = ({ side, file }: Step): boolean =>
      (isWholeFile(step) || side === 'before') &&
      [file.path, file.movedFrom ?? file.path].some((name) => name === path || name === movedFrom);
    this.steps = [...this.steps.filter((other) => !isOver(other)), { ...step, side: 'after' }];
  }

  /** Call it when the editor has made, deleted or renamed files. */
  followFiles(): void {
    for (const step of this.steps.filter(isWholeFile)) {
      const [atFrom, atTo] = endsOf(step.file, step.direction).map((uri) => !!uri && existsSync(uri.fsPath));
      const moves = !!step.file.movedFrom;
      if (atFrom === !!step.bytes.before && !(moves && atTo)) this.turn(step, 'before');
      else if (atTo === !!step.bytes.after && !(moves && atFrom)) this.turn(step, 'after');
    }
  }

  clear(): void {
    this.steps = [];
  }

  dispose(): void {
    this.listener.dispose();
  }

  private followText({ document, reason }: vscode.TextDocumentChangeEvent): void {
    if (!reason) return;
    const side = reason === vscode.TextDocumentChangeReason.Undo ? 'before' : 'after';
    const steps = this.steps.filter((step) => isTextEdit(step) && isIn(step, document.uri));
    const ahead = (side === 'before' ? steps.toReversed() : steps).filter((step) => step.side !== side);
    const reached = ahead.findIndex(({ bytes }) => shows(document, bytes[side]!));
    if (reached < 0) return;
    // Writes that came close together reach the document as one. A moved file is back only once it has its old path.
    for (const step of ahead.slice(0, reached + 1)) if (!isWholeFile(step)) this.turn(step, side);
    const known = steps.flatMap(({ bytes }) => [bytes.before!, bytes.after!]);
    this.owner.inTurn(() => saveIfUntouched(document, ahead[reached]!.bytes[side]!, known));
  }

  private turn(step: Step, side: Side): void {
    if (step.side === side) return;
    step.side = side;
    this.owner.decide(step.hunks, (step.direction === 'apply') === (side === 'after') ? 'accepted' : 'pending');
  }
}

const isIn = ({ file, direction }: Step, uri: vscode.Uri): boolean =>
  String(endsOf(file, direction)[1]) === String(uri);

const isTextEdit = ({ bytes: { before, after } }: Step): boolean => !!before && !!after && !before.equals(after);

const isWholeFile = ({ file, bytes }: Step): boolean => !bytes.before || !bytes.after || !!file.movedFrom;

/** Left to the user's own save, an undone file would be formatted, or lose its odd bytes. */
async function saveIfUntouched(document: vscode.TextDocument, wanted: Buffer, known: Buffer[]): Promise<void> {
  const saved = readSaved(document.uri);
  const isAsFleetLeftIt = !!saved && known.some((bytes) => bytes.equals(saved));
  if (isAsFleetLeftIt && shows(document, wanted)) await saveExactly(document, wanted);
}
