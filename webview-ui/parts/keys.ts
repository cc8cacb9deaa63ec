import type { KeyboardEvent } from 'react';

/** An input method owns the keys while it composes. Some end the composition first, and mark the key only by its code. */
export const isComposing = (event: globalThis.KeyboardEvent): boolean => event.isComposing || event.keyCode === 229;

/** The key handler of every text box: Enter submits, and Shift+Enter breaks the line. */
export function submitOnEnter(event: KeyboardEvent, submit: () => void): void {
  if (event.key !== 'Enter' || event.shiftKey || isComposing(event.nativeEvent)) return;
  event.preventDefault();
  if (!event.repeat) submit();
}
