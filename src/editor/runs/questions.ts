import * as vscode from 'vscode';
import type { Answer, Question } from '../../schemas/questions';
import { wordQuestion } from '../../wording/questions';

/** One run's open questions. The sidebar and the chat draw them from the run's view, and the first answer counts. */
export class Questions {
  private readonly waiting = new Map<string, (answer: Answer) => void>();

  ask(question: Question, id: string, signal: AbortSignal): Promise<Answer> {
    return new Promise((resolve) => {
      const settle = (answer: Answer): void => {
        signal.removeEventListener('abort', withdraw);
        if (this.waiting.get(id) === settle) this.waiting.delete(id);
        resolve(answer);
      };
      const withdraw = (): void => settle({ choice: 'no' });
      if (signal.aborted) return withdraw();
      signal.addEventListener('abort', withdraw);
      this.waiting.set(id, settle);
      // The dialog fails only when its window closes, which must leave the question open.
      if (question.kind === 'crew') void inDialog(question).then(settle, () => undefined);
    });
  }

  answer(id: string, answer: Answer): void {
    this.waiting.get(id)?.(answer);
  }
}

/** R18. Dismissing the dialog is a no. */
async function inDialog(question: Question): Promise<Answer> {
  const { title, detail, choices } = wordQuestion(question);
  const buttons = choices.map(({ choice, label }) => ({ choice, title: label, isCloseAffordance: choice === 'no' }));
  const picked = await vscode.window.showWarningMessage(title, { modal: true, detail }, ...buttons);
  return { choice: picked?.choice ?? 'no' };
}
