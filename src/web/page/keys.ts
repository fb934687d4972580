import { useLayoutEffect } from 'preact/hooks';
import { shortcuts } from './settings.ts';

/** These only move, so they may repeat while they are held. */
const REPEATING = 'jk';

function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof Element && target.matches('textarea, select, input:not([type=checkbox], [type=radio])');
}

/** Single keys, for as long as the component is on the page and nobody is typing. */
export function useKeys(keys: Record<string, (() => void) | false | undefined>): void {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      const { key, ctrlKey, metaKey, altKey, repeat, defaultPrevented } = event;
      const handler = Object.hasOwn(keys, key) && keys[key];
      if (!handler || defaultPrevented || ctrlKey || metaKey || altKey || (repeat && !REPEATING.includes(key))) return;
      if (shortcuts.value === 'off' || isTyping(event) || document.querySelector('dialog[open]')) return;
      event.preventDefault();
      handler();
    };
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  });
}
