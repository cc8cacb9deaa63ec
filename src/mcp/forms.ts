// A question as a form that the client shows to the user. The model has no part in it.
import type { ElicitRequestFormParams, InputResponseView } from '@modelcontextprotocol/server';
import { t } from '@vscode/l10n';
import type { Answer } from '../schemas/questions';
import { printable } from '../text';
import type { WordedQuestion } from '../wording/questions';

/** Claude Code shows no more of a form's message than this, in a narrow terminal. */
const SHOWN = { lines: 4, columns: 74 };

/** A command is there to be read. Words and amounts are there to be typed. */
const isTyped = ({ input }: WordedQuestion): boolean => !!input && (!input.value || !!input.accepts);

/** The choice is required and has no default, so a client that accepts forms by itself agrees to nothing. */
export function formFor(question: WordedQuestion, run: string): ElicitRequestFormParams {
  const { title, input, detail, choices } = question;
  const text = input && isTyped(question) && { type: 'string' as const, title: input.label, default: input.value };
  const choice = { type: 'string' as const, title: t('Your choice'), enum: choices.map(({ label }) => label) };
  const lines = printable([title, !text && input?.value, detail].filter(Boolean).join('\n')).split('\n');
  const mayBeCut = lines.length > SHOWN.lines || lines.some(({ length }) => length > SHOWN.columns);
  const pointer = mayBeCut ? [t('If this is cut short, read it with: fleet show {0}', run.split('-').at(-1)!)] : [];
  return {
    message: lines.toSpliced(1, 0, ...pointer).join('\n'),
    requestedSchema: { type: 'object', properties: { ...(text && { text }), choice }, required: ['choice'] },
  };
}

/** Anything but an offered choice is a no. */
export function answerIn(response: InputResponseView, question: WordedQuestion): Answer {
  const content = response.kind === 'elicit' && response.action === 'accept' ? response.content : undefined;
  const choice = question.choices.find(({ label }) => label === content?.choice)?.choice ?? 'no';
  return { choice, text: isTyped(question) && typeof content?.text === 'string' ? content.text : undefined };
}
