import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { working } from '../api.ts';
import { useSignal } from '../signal.ts';

interface Props {
  title: string;
  onClose(): void;
  /** The decision that it asks for, if it asks for one. */
  confirm?: { label: string; busy: string; ready: boolean; danger?: boolean; run(): Promise<void> };
  children: ComponentChildren;
}

/** The browser's own dialog, which holds the focus and gives it back. */
export function Dialog({ title, onClose, confirm, children }: Props): VNode {
  const element = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const busy = useSignal(working) !== null;
  useLayoutEffect(() => element.current?.showModal(), []);
  const close = (): void => element.current?.close();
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
            >
              {busy ? confirm.busy : confirm.label}
            </button>
          )}
        </footer>
      </form>
    </dialog>
  );
}
