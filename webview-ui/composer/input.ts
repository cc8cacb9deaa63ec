import { useEffect, useRef, useState, type Dispatch, type SetStateAction } from 'react';
import { loadInput, post, saveInput, useMessages, type Input } from '../host';

/** A second Enter this soon after the first is the same message, which the extension has not taken yet. */
const DOUBLE_PRESS_MS = 500;

/** What the user is writing. It outlives the page, and is cleared only when the extension has taken it. */
export function useInput(): { input: Input; setInput: Dispatch<SetStateAction<Input>>; send: () => void } {
  const [input, setInput] = useState<Input>(() => loadInput() ?? { text: '', mode: 'fix', images: [] });
  const last = useRef<{ input: Input; at: number }>(undefined);
  const first = useRef(input);
  useEffect(() => {
    saveInput(input);
    if (input !== first.current) post({ type: 'edited', text: input.text, mode: input.mode });
  }, [input]);

  useMessages((message) => {
    if (message.type === 'sent') {
      const sent = last.current?.input;
      last.current = undefined;
      setInput((now) => without(now, sent ?? now));
    }
    if (message.type === 'compose' || message.type === 'unsent') {
      setInput((now) => ({
        ...now,
        mode: ('mode' in message && message.mode) || now.mode,
        text: [now.text, message.text].filter(Boolean).join('\n'),
      }));
    }
  });

  const send = (): void => {
    if (last.current?.input === input && Date.now() - last.current.at < DOUBLE_PRESS_MS) return;
    last.current = { input, at: Date.now() };
    post({ type: 'send', ...input });
  };
  return { input, setInput, send };
}

/** Keeps whatever was added while the message was on its way. */
function without({ text, images }: Input, sent: Input): Input {
  return {
    text: text.startsWith(sent.text) ? text.slice(sent.text.length) : text,
    mode: 'fix',
    images: images.filter((image) => !sent.images.includes(image)),
  };
}
