/** By the byte order mark. */
export function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}

/** UTF-8, or UTF-16 with its byte order mark, with any line ends. */
export const decodeText = (bytes: Uint8Array): string =>
  new TextDecoder(encodingOf(bytes)).decode(bytes).replace(/\r\n?/g, '\n');

/** What to tell the person about a text that was saved in another encoding; null if it was all decoded. */
export function encodingFault(text: string): string | null {
  const at = text.search(/[\ufffd\0]/);
  if (at < 0) return null;
  return `line ${text.slice(0, at).split('\n').length} has a character that is not UTF-8. Save the text as UTF-8.`;
}
