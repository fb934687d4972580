import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { working } from '../perform.ts';
import { route } from '../route.ts';
import { useSignal } from '../signal.ts';

interface Props {
  title: string;
  onClose(): void;
  /** The decision that it asks for, if it asks for one. */
  confirm?: { label: string; busy: string; ready: boolean; danger?: boolean; run(): Promise<void> };
  children: ComponentChildren;
}

/** If the button that opened a dialog has gone with its card, the focus goes to the next card, or else to the view. */
function catchFocus(neighbours: (Element | null | undefined)[]): void {
  if (document.activeElement !== document.body) return;
  const [button] = neighbours.flatMap(
    (card) => (card?.isConnected && card.querySelector<HTMLElement>('.button')) || [],
  );
  (button ?? document.querySelector<HTMLElement>('.view'))?.focus();
}

/** The browser's own dialog, which holds the focus and gives it back. */
export function Dialog({ title, onClose, confirm, children }: Props): VNode {
  const element = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const busy = useSignal(working) !== null;
  const close = (): void => element.current?.close();
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    const card = dialog?.closest('.entry');
    const neighbours = [card?.nextElementSibling, card?.previousElementSibling];
    // Left open in a pane that Back has hidden, it would swallow every tap.
    const unsubscribe = route.subscribe(() => dialog?.close());
    return () => {
      unsubscribe();
      setTimeout(() => catchFocus(neighbours));
    };
  }, []);
  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (!confirm?.ready || working.value) return;
    await confirm.run();
    close();
  }
  return (
    <dialog ref={element} aria-labelledby={heading} onClose={onClose}>
      <form onSubmit={submit}>
        <h2 id={heading}>{title}</h2>
        <div class="body">{children}</div>
        <footer>
          <button type="button" class="button" onClick={close}>
            {confirm && !busy ? 'Cancel' : 'Close'}
          </button>
          {confirm && (
            <button
              type="submit"
              class={`button ${confirm.danger ? 'danger solid' : 'primary'}`}
              aria-disabled={busy || !confirm.ready}
              // The second half of the double click that opened it.
              onClick={(event) => event.detail > 1 && event.preventDefault()}
            >
              {busy ? confirm.busy : confirm.label}
            </button>
          )}
        </footer>
      </form>
    </dialog>
  );
}
