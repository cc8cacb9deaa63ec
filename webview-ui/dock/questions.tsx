import { t } from '@vscode/l10n';
import { useState, type ReactNode } from 'react';
import type { Intent } from '../../src/editor/protocol';
import type { RunView } from '../../src/runs/view';
import type { Answer } from '../../src/schemas/questions';
import { wordQuestion } from '../../src/wording/questions';
import { post } from '../host';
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
      {first.question.kind === 'crew' ? (
        <Note icon="question" tone="info">
          {t('Confirm the crew and its cost in the dialog.')}
        </Note>
      ) : (
        <Question key={first.id} {...first} />
      )}
      {rest.length > 0 && <p className="muted">{t('Questions after this one: {0}', rest.length)}</p>}
    </section>
  );
}

function Question({ id, question }: Asked): ReactNode {
  const { title, detail, input, choices } = wordQuestion(question);
  const [text, setText] = useState(input?.value);
  const answer = (choice: Answer['choice']): Intent => ({
    type: 'answer',
    id,
    answer: { choice, text: choice === 'no' ? undefined : text },
  });
  const needsKey = question.kind === 'retry' && question.failure === 'key';
  return (
    <>
      <div className="asked section" tabIndex={0}>
        <Note icon="question" tone="info">
          {question.kind === 'brain' ? <Markdown text={title} /> : <strong>{title}</strong>}
        </Note>
        {detail && <p className="muted verbatim">{detail}</p>}
      </div>
      {input && (
        <textarea
          className={question.kind === 'command' ? 'field command' : 'field'}
          aria-label={input.label}
          placeholder={input.label}
          spellCheck={false}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={(event) => submitOnEnter(event, () => text?.trim() && post(answer('yes')))}
        />
      )}
      <div className="buttons">
        {needsKey && (
          <Button look="primary" intent={{ type: 'setKey' }}>
            {t('Set API Key')}
          </Button>
        )}
        {choices.map(({ choice, label }, index) => (
          <Button
            key={choice}
            look={index || needsKey ? 'secondary' : 'primary'}
            disabled={input && choice !== 'no' && !text?.trim()}
            intent={answer(choice)}
          >
            {label}
          </Button>
        ))}
      </div>
    </>
  );
}
