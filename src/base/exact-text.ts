import { isUtf8 } from 'node:buffer';
import { encodingOf } from './encoding.ts';

/** A file's text for editing. Encoding it unchanged gives back every byte, whatever the file holds. */
export interface ExactText {
  /** Without its byte order mark, and with its own line ends. */
  text: string;
  encode(text: string): Buffer;
}

/** A byte that is not part of UTF-8 text stands as a lone surrogate, which no real text holds. */
const ESCAPE = 0xdc00;
const ESCAPED = /([\udc80-\udcff]+)/u;

const escaped = (bytes: Buffer): string =>
  bytes.toString('latin1').replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(ESCAPE + byte.charCodeAt(0)));

// Latin-1 keeps the low byte of each character.
const unescaped = (text: string): Buffer =>
  Buffer.concat(text.split(ESCAPED).map((part, index) => Buffer.from(part, index % 2 ? 'latin1' : 'utf8')));

function decode(bytes: Buffer): ExactText {
  const encoding = bytes.length % 2 ? 'utf-8' : encodingOf(bytes);
  if (encoding !== 'utf-8') {
    const ordered = (units: Buffer): Buffer => (encoding === 'utf-16be' ? Buffer.from(units).swap16() : units);
    return { text: ordered(bytes).toString('utf16le'), encode: (text) => ordered(Buffer.from(text, 'utf16le')) };
  }
  if (isUtf8(bytes)) return { text: bytes.toString(), encode: (text) => Buffer.from(text) };
  return { text: escaped(bytes).replace(/^\udcef\udcbb\udcbf/, '\ufeff'), encode: unescaped };
}

export function exactText(bytes: Buffer): ExactText {
  const { text, encode } = decode(bytes);
  const mark = text.startsWith('\ufeff') ? '\ufeff' : '';
  return { text: text.slice(mark.length), encode: (edited) => encode(mark + edited) };
}

/** The line end that new lines in this text should have. */
export const lineEndOf = (text: string): string => /\r?\n/.exec(text)?.[0] ?? '\n';

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;
