import { t } from '@vscode/l10n';
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react';
import type { Intent } from '../../src/editor/protocol';
import type { RunView } from '../../src/runs/view';
import { takesWords, type Answer } from '../../src/schemas/questions';
import { choicesBesideDialog, wordQuestion } from '../../src/wording/questions';
import { keepUnsent, loadInput, post, saveAnswer } from '../host';
import { Button } from '../parts/buttons';
import { submitOnEnter } from '../parts/keys';
import { Markdown } from '../parts/markdown';
import { Note } from '../parts/panel';

type Asked = RunView['questions'][number];

/** One at a time, so that its buttons stay in view and cannot be taken for another's. */
export function Questions({ questions: [first, ...rest] }: { questions: Asked[] }): ReactNode {
  if (!first) return null;
  return (
    <section className="panel question" aria-label={t('Question')}>
      <Question key={first.id} {...first} />
      {rest.length > 0 && <p className="muted">{t('Questions after this one: {0}', rest.length)}</p>}
    </section>
  );
}

function Question({ id, question }: Asked): ReactNode {
  const { title, detail, input, aid, choices } = wordQuestion(question);
  const [text, setText] = useState(input?.value);
  // "Build it" declines to see another brief, and not the amendment that has been typed.
  const isDropped = (choice: Answer['choice']): boolean => choice === 'no' && !(question.kind === 'amend' && text);
  const answer = (choice: Answer['choice']): Intent => ({
    type: 'answer',
    id,
    answer: { choice, text: isDropped(choice) ? undefined : text },
    ...(question.kind === 'amend' && inInputBox()),
  });
  const isFit = !!text?.trim() && input?.accepts?.(text) !== false;
  const onAct = useKeptWords(takesWords(question) ? text : undefined);
  const submit = (): void => {
    onAct(answer('yes'));
    post(answer('yes'));
  };
  return (
    <>
      <div className="asked section" tabIndex={0}>
        <Note icon="question" tone="info">
          {question.kind === 'brain' ? <Markdown text={title} /> : <strong>{title}</strong>}
        </Note>
        {detail && question.kind !== 'crew' && <p className="muted verbatim">{detail}</p>}
      </div>
      {input && (
        <textarea
          className={question.kind === 'command' ? 'field command' : 'field'}
          aria-label={input.label}
          placeholder={input.label}
          spellCheck={false}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={(event) => submitOnEnter(event, () => isFit && submit())}
        />
      )}
      <div className="buttons">
        {aid && (
          <Button look="primary" intent={{ type: 'aid', id }}>
            {aid}
          </Button>
        )}
        {choicesBesideDialog(question, choices).map(({ choice, label }, index) => (
          <Button
            key={choice}
            look={index || aid ? 'secondary' : 'primary'}
            disabled={input && choice !== 'no' && !isFit}
            intent={() => answer(choice)}
            onAct={onAct}
          >
            {label}
          </Button>
        ))}
      </div>
    </>
  );
}

/** An amendment counts in whichever box it was typed. */
function inInputBox(): Pick<Extract<Intent, { type: 'answer' }>, 'typed'> {
  const { text = '', images = [] } = loadInput() ?? {};
  return text.trim() || images.length ? { typed: { text, images } } : {};
}

/** Words that are still unsent when their question goes move to the input box. Call the result with each answer. */
function useKeptWords(words: string | undefined): (sent: Intent) => void {
  const sent = useRef<string>(undefined);
  const keep = useEffectEvent(() => void (words?.trim() && words !== sent.current && keepUnsent(words)));
  useEffect(() => () => keep(), []);
  useEffect(() => {
    if (!words) return undefined;
    saveAnswer(words);
    return () => saveAnswer(undefined);
  }, [words]);
  return (intent) => (sent.current = intent.type === 'answer' ? intent.answer.text : undefined);
}
