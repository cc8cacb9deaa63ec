import { useEffect, useRef, useState, type Dispatch, type SetStateAction } from 'react';
import type { Image } from '../../src/schemas/model';
import type { Mode } from '../../src/schemas/task';
import { loadDraft, post, saveDraft, useMessages } from '../host';

export interface Draft {
  text: string;
  mode: Mode;
  images: Image[];
}

/** A second Enter this soon after the first is the same message, which the extension has not taken yet. */
const DOUBLE_PRESS_MS = 500;

/** What the user is writing. It outlives the page, and is cleared only when the extension has taken it. */
export function useDraft(): { draft: Draft; setDraft: Dispatch<SetStateAction<Draft>>; send: () => void } {
  const [draft, setDraft] = useState<Draft>(() => loadDraft() ?? { text: '', mode: 'fix', images: [] });
  const last = useRef<{ draft: Draft; at: number }>(undefined);
  useEffect(() => saveDraft(draft), [draft]);

  useMessages((message) => {
    if (message.type === 'sent') {
      const sent = last.current?.draft;
      last.current = undefined;
      setDraft((now) => without(now, sent ?? now));
    }
    if (message.type === 'compose') {
      setDraft((now) => ({
        ...now,
        mode: message.mode ?? now.mode,
        text: [now.text, message.text].filter(Boolean).join('\n'),
      }));
    }
  });

  const send = (): void => {
    if (last.current?.draft === draft && Date.now() - last.current.at < DOUBLE_PRESS_MS) return;
    last.current = { draft, at: Date.now() };
    post({ type: 'send', ...draft });
  };
  return { draft, setDraft, send };
}

/** Keeps whatever was added while the message was on its way. */
function without({ text, images }: Draft, sent: Draft): Draft {
  return {
    text: text.startsWith(sent.text) ? text.slice(sent.text.length) : text,
    mode: 'fix',
    images: images.filter((image) => !sent.images.includes(image)),
  };
}
