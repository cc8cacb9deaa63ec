import { t } from '@vscode/l10n';
import { useRef, useState, type ClipboardEvent, type ReactNode } from 'react';
import type { SidebarState } from '../../src/editor/protocol';
import type { Mode } from '../../src/schemas/task';
import { post, useMessages, type Input } from '../host';
import { IconButton } from '../parts/buttons';
import { submitOnEnter } from '../parts/keys';
import { Attachments, readScreenshot } from './attachments';
import { useInput } from './input';
import { useMentions } from './mentions';
import { BrainPicker, ModePicker } from './pickers';

export function Composer({ run, brain, brains }: Pick<SidebarState, 'run' | 'brain' | 'brains'>): ReactNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const { input, setInput, send } = useInput();
  const [caret, setCaret] = useState(0);
  const [unreadable, setUnreadable] = useState(false);
  const change = (part: Partial<Input>): void => setInput((now) => ({ ...now, ...part }));

  const type = ({ value, selectionStart }: HTMLTextAreaElement): void => {
    change({ text: value });
    setCaret(selectionStart);
    setUnreadable(false);
  };
  const mentions = useMentions(input.text.slice(0, caret), (start, text) => {
    box.current!.setRangeText(text, start, caret, 'end');
    type(box.current!);
  });
  useMessages((message) => message.type === 'compose' && box.current!.focus());

  const paste = (event: ClipboardEvent): void => {
    const files = [...event.clipboardData.files].filter((file) => file.type.startsWith('image/'));
    setUnreadable(false);
    for (const file of files) {
      readScreenshot(file).then(
        (image) => setInput((now) => ({ ...now, images: [...now.images, image] })),
        () => setUnreadable(true),
      );
    }
  };

  return (
    <div className="composer field">
      {mentions.list}
      <Attachments
        images={input.images}
        onRemove={(image) => {
          change({ images: input.images.filter((other) => other !== image) });
          box.current!.focus();
        }}
      />
      {unreadable && <p role="alert">{t('That image could not be read. Paste a PNG, JPEG, GIF or WebP.')}</p>}
      <textarea
        ref={box}
        aria-label={t('Message')}
        aria-autocomplete="list"
        {...mentions.aria}
        placeholder={run ? t('Tell the brain more, or ask it') : prompt(input.mode)}
        value={input.text}
        onChange={({ target }) => type(target)}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
        onBlur={() => setCaret(0)}
        onKeyDown={(event) => mentions.takeKey(event) || submitOnEnter(event, send)}
        onPaste={paste}
      />
      <div className="row">
        <div className="row grow">
          {run ? (
            <small className="muted clipped addressee">{t('To the brain: {0}', run.agents[0]!.model.label)}</small>
          ) : (
            <>
              <ModePicker mode={input.mode} onPick={(mode) => change({ mode })} />
              <BrainPicker brain={brain} brains={brains} />
            </>
          )}
        </div>
        {run?.status === 'running' && (
          <IconButton icon="stop-circle" label={t('Stop')} onClick={() => post({ type: 'stop' })} />
        )}
        <IconButton icon="send" label={t('Send')} onClick={send} />
      </div>
    </div>
  );
}

const prompt = (mode: Mode): string =>
  ({
    fix: t('Describe the problem, or paste an error'),
    orchestrate: t('Ask a question that takes a lot of reading'),
    advise: t('Describe the feature or rework'),
  })[mode];
