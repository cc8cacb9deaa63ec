// Where the keyboard is within the page. Nothing here takes it from the rest of the editor.
import { post } from '../host';
import { isComposing } from '../parts/keys';

const BOX = '.composer textarea';
/** The most urgent first. The last is what a run that has ended offers. */
const DECISIONS = ['.question', '.obstacle', '.proposal', '.transcript > :last-child'].map(
  (part) => `${part} .buttons:has(button)`,
);

const find = (selector: string): HTMLElement | null => document.querySelector(selector);

/** The focus goes to a row of buttons and never to a button, which a stray Enter or space would press. */
export function focusDecision(): void {
  const row = DECISIONS.map(find).find(Boolean);
  if (row) row.tabIndex = -1;
  (find('.history li button') ?? row ?? find(BOX))?.focus();
}

export function keepFocus(): void {
  const { body } = document;
  let last: Element | undefined;
  // A press of the mouse may be the start of a selection.
  const rescue = (): void =>
    void (document.hasFocus() && document.activeElement === body && !body.matches(':active') && focusDecision());

  document.addEventListener('focusin', ({ target }) => (last = target as Element));
  window.addEventListener('focus', () => setTimeout(rescue));
  new MutationObserver(() => {
    if (!last || last.isConnected) return;
    last = undefined;
    rescue();
  }).observe(body, { childList: true, subtree: true });
  document.addEventListener('keydown', onKey);
}

/** An extension cannot ask the editor where the keyboard is, so the page says when it has it. */
export function reportFocus(): void {
  const report = (): void => post({ type: 'focus', hasKeyboard: document.hasFocus() });
  for (const event of ['focus', 'blur']) window.addEventListener(event, report);
  report();
}

function onKey(event: KeyboardEvent): void {
  const { key, target } = event;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || isComposing(event)) return;
  if (key === 'Escape') return find('.history') ? post({ type: 'closeHistory' }) : focusDecision();
  // A letter typed outside any box goes to the input box, so the space after it presses no button.
  if (/^\S$/u.test(key) && !(target as Element).matches('textarea, select')) find(BOX)?.focus();
}
