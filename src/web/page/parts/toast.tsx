import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { useKeys } from '../keys.ts';
import { notice } from '../perform.ts';
import { useSignal } from '../signal.ts';
import { Button, Command } from './basics.tsx';
import { Icon } from './icon.tsx';

const NOTICE_MS = 8000;

export function Toast(): VNode {
  const shown = useSignal(notice);
  const dismiss = (): void => {
    notice.value = null;
  };
  useEffect(() => {
    // What has to be read or copied stays until it is dismissed.
    if (shown?.tone !== 'done' || shown.notes?.length || shown.next) return;
    const timer = setTimeout(dismiss, NOTICE_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  useKeys({ Escape: shown !== null && dismiss });
  return (
    <div class="toasts" role="status">
      {shown && (
        <div class={`toast ${shown.tone}`}>
          <Icon name={shown.tone === 'done' ? 'check' : 'mistakes'} />
          <div>
            {[shown.text, ...(shown.notes ?? [])].map((text) => (
              <p key={text}>{text}</p>
            ))}
            {shown.next && <Command text={shown.next} />}
          </div>
          {shown.undo && (
            <Button decides onClick={shown.undo}>
              Undo
            </Button>
          )}
          <button type="button" class="dismiss" aria-label="Close the notice" onClick={dismiss}>
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  );
}
