// What the editor does about a question, once the user asks for it. Nothing here opens by itself, under their typing.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { providerNameOf } from '../../models/catalogue';
import { SERVICES } from '../../providers';
import type { Answer, Question } from '../../schemas/questions';
import { wordQuestion } from '../../wording/questions';
import type { Models } from '../models/models';
import { replaceWorker } from '../models/pickers';
import { serviceNamed } from '../models/services';
import { setKey } from '../models/set-key';
import type { Runs } from './runs';

export async function aid(runs: Runs, models: Models, runId: string, id: string): Promise<void> {
  const question = runs.all
    .find(({ view }) => view.id === runId)
    ?.view.questions.find((asked) => asked.id === id)?.question;
  const answer = question && (await answerFromAid(question, models));
  if (answer) runs.answer(runId, id, answer);
}

/** A key that has just been saved is what these runs were waiting for. */
export function retryWithKey(runs: Runs, provider: string): void {
  for (const { view } of runs.all) {
    for (const { id, question } of view.questions)
      if (question.kind === 'retry' && question.failure === 'key' && providerNameOf(question.model ?? '') === provider)
        runs.answer(view.id, id, { choice: 'yes' });
  }
}

async function answerFromAid(question: Question, models: Models): Promise<Answer | undefined> {
  switch (question.kind) {
    case 'crew':
      return inDialog(question);
    case 'substitute': {
      const id = await replaceWorker(models, question.model, question.missing);
      return id ? { choice: 'yes', text: id } : undefined;
    }
    case 'retry':
      await setKey(models, serviceNamed(providerNameOf(question.model ?? '')) ?? SERVICES[0]);
  }
  return undefined;
}

/** R18. The first button takes a stray Enter or space, and leaves the question open. Dismissing the dialog is a no. */
async function inDialog(question: Question): Promise<Answer | undefined> {
  const { title, detail, choices } = wordQuestion(question);
  const buttons: (vscode.MessageItem & Partial<Answer>)[] = [
    { title: t('Not now') },
    ...choices.map(({ choice, label }) => ({ choice, title: label, isCloseAffordance: choice === 'no' })),
  ];
  const picked = await vscode.window.showWarningMessage(title, { modal: true, detail }, ...buttons);
  return picked?.choice && { choice: picked.choice };
}
