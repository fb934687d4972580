/** Apart from `text.ts`, which needs Node, so that the page can import it too. */
export const escapeRegExp = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
