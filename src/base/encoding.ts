export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** Judges by the byte order mark, or else by the zero byte that UTF-16 puts beside an ASCII character. */
export function encodingOf([first, second]: Uint8Array): Encoding {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be';
  return 'utf-8';
}

/** Text as people save it: UTF-8 or UTF-16, with or without a byte order mark, with any line ends. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  // A hook reads many small files, and making a decoder for each costs more than reading it.
  const text =
    encoding === 'utf-8'
      ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
          .toString()
          .replace(/^\ufeff/, '')
      : new TextDecoder(encoding).decode(bytes);
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

/** What to tell the person about a text that was saved in another encoding; null if it was all decoded. */
export function encodingFault(text: string): string | null {
  const at = text.indexOf('\ufffd');
  if (at < 0) return null;
  return `line ${text.slice(0, at).split('\n').length} has a character that is not UTF-8. Save the text as UTF-8.`;
}
