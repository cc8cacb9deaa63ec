import { t } from '@vscode/l10n';
import { useEffect, useId, useState, type AriaAttributes, type KeyboardEvent, type ReactNode } from 'react';
import { mentionOf, unfinishedMention } from '../../src/project/mentions';
import { post, useMessages } from '../host';
import { isComposing } from '../parts/keys';

const SHOWN = 8;

interface Mentions {
  list: ReactNode;
  /** Ties the text box to the list. */
  aria: AriaAttributes;
  /** True when the key was meant for the list. */
  takeKey: (event: KeyboardEvent) => boolean;
}

/** Completes the `@name` that ends at the caret. `replace` gets the start of the `@` and the text to put there. */
export function useMentions(beforeCaret: string, replace: (start: number, text: string) => void): Mentions {
  const id = useId();
  const [found, setFound] = useState<string[]>([]);
  const [selected, setSelected] = useState(0);
  const query = unfinishedMention(beforeCaret);
  const paths = query === undefined ? [] : found;

  useEffect(() => {
    if (query === undefined) setFound([]);
    else post({ type: 'findFiles', query });
  }, [query]);
  useMessages((message) => {
    if (message.type !== 'files' || message.query !== query) return;
    setFound(message.paths.slice(0, SHOWN));
    setSelected(0);
  });

  const pick = (path: string): void => replace(beforeCaret.lastIndexOf('@'), mentionOf(path));
  const takeKey = (event: KeyboardEvent): boolean => {
    const move = (step: number) => () => setSelected((selected + step + paths.length) % paths.length);
    const accept = (): void => pick(paths[selected]!);
    const keys = { ArrowDown: move(1), ArrowUp: move(-1), Enter: accept, Tab: accept, Escape: () => setFound([]) };
    if (!paths.length || !(event.key in keys) || event.shiftKey || isComposing(event.nativeEvent)) return false;
    event.preventDefault();
    keys[event.key as keyof typeof keys]();
    return true;
  };

  if (!paths.length) return { list: null, aria: {}, takeKey };
  const list = (
    <ul id={id} className="mentions" role="listbox" aria-label={t('Files')} onMouseDown={(e) => e.preventDefault()}>
      {paths.map((path, index) => (
        <li
          key={path}
          id={`${id}-${index}`}
          className="clipped"
          role="option"
          aria-selected={index === selected}
          onClick={() => pick(path)}
        >
          {path.split('/').at(-1)} <small>{path.split('/').slice(0, -1).join('/')}</small>
        </li>
      ))}
    </ul>
  );
  return { list, aria: { 'aria-controls': id, 'aria-activedescendant': `${id}-${selected}` }, takeKey };
}
