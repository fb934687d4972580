import { Signal } from './signal.ts';

// When an item is decided or changes, another may come to be under the pointer. For a moment, a press is taken to be
// meant for what was there before.

const SETTLE_MS = 700;

export const settling = new Signal(false);
let timer: ReturnType<typeof setTimeout> | undefined;
let lastKey: string | undefined;
let wasOwnDoing = false;

/** `ownDoing`: the change is the result of the person's last press. */
export function settle(ownDoing: boolean): void {
  clearTimeout(timer);
  wasOwnDoing = ownDoing;
  settling.value = true;
  timer = setTimeout(() => {
    settling.value = false;
  }, SETTLE_MS);
}

/** Notes a press, and says whether it is meant for what is now on show. `key` is undefined for a click. */
export function isDeliberate(key: string | undefined): boolean {
  // Another key is no second half of a double press.
  const isMeant = !settling.value || (wasOwnDoing && key !== undefined && key !== lastKey);
  lastKey = key;
  return isMeant;
}
