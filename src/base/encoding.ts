import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** By the byte order mark. */
export const encodingOf = (bytes: Uint8Array): string => getBOMEncoding(bytes) ?? 'utf-8';

/** UTF-8, or UTF-16 with its byte order mark, with any line ends. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes).replace(/\r\n?/g, '\n');

/** What to tell the person about a text that was saved in another encoding; null if it was all decoded. */
export function encodingFault(text: string): string | null {
  const at = text.search(/[\ufffd\0]/);
  if (at < 0) return null;
  return `line ${text.slice(0, at).split('\n').length} has a character that is not UTF-8. Save the text as UTF-8.`;
}
