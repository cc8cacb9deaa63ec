// The page's only way to and from the extension.
import { useEffect, useEffectEvent, useSyncExternalStore } from 'react';
import type { Intent, SidebarState, ToPage } from '../src/editor/protocol';
import type { Live } from '../src/runs/view';
import type { Image } from '../src/schemas/model';
import type { Mode } from '../src/schemas/task';

/** What is in the input box. */
export interface Input {
  text: string;
  mode: Mode;
  images: Image[];
}

declare function acquireVsCodeApi(): {
  postMessage(intent: Intent): void;
  getState(): Saved | undefined;
  setState(saved: Saved): Saved;
};

/** `answer` is what is typed at an open question. */
type Saved = Input & { answer?: string };

/** `unsent` is the page's own: words whose box has gone, for the input box to keep. */
type Message = ToPage | { type: 'unsent'; text: string };

const api = acquireVsCodeApi();
const listeners = new Set<(message: Message) => void>();
let state: SidebarState | undefined;
let live: Live = { writing: {} };

window.addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
  if (data.type === 'state') state = data.state;
  if (data.type === 'live') live = data.live;
  for (const listener of listeners) listener(data);
});

function subscribe(listener: (message: Message) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const post = (intent: Intent): void => api.postMessage(intent);
export const keepUnsent = (text: string): void => listeners.forEach((listener) => listener({ type: 'unsent', text }));
export const loadInput = (): Input | undefined => api.getState();
export const saveInput = (input: Input): void => void api.setState({ ...input, answer: api.getState()?.answer });
export const saveAnswer = (answer: string | undefined): void =>
  void api.setState({ text: '', mode: 'fix', images: [], ...api.getState(), answer });

// A reload withdraws the question, so what was typed at it moves to the input box.
const saved = api.getState();
if (saved?.answer) api.setState({ ...saved, text: `${saved.text}\n${saved.answer}`.trim(), answer: undefined });

export const useSidebarState = (): SidebarState | undefined => useSyncExternalStore(subscribe, () => state);

/** Renders the caller again only when the part that it selects has changed. */
export function useLive<Part>(select: (live: Live) => Part): Part {
  return useSyncExternalStore(subscribe, () => select(live));
}

export function useMessages(listener: (message: Message) => void): void {
  const onMessage = useEffectEvent(listener);
  useEffect(() => subscribe(onMessage), []);
}
