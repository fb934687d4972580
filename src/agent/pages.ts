/** A page that a command prints: under what every client shows of a command's output. */
export const PRINTED_PAGE_BYTES = 16_000;
/** A page that reins sends to the agent itself. */
export const SENT_PAGE_BYTES = 80_000;

/** Packs whole entries into pages of at most `limit` bytes. */
export function paginate(entries: string[], limit: number): string[] {
  const pages: string[][] = [];
  let room = 0;
  for (const entry of entries) {
    const size = Buffer.byteLength(entry) + 1;
    if (size > room) {
      pages.push([]);
      room = limit;
    }
    pages.at(-1)?.push(entry);
    room -= size;
  }
  return pages.map((page) => page.join('\n'));
}

const CHARACTERS_PER_TOKEN = 3.5;
const WIDE = /[\u2e80-\ud7af\uff00-\uffef]/g;

/** Roughly. A Chinese, Japanese or Korean character is about a token by itself. */
export function tokensIn(text: string): number {
  const wide = text.match(WIDE)?.length ?? 0;
  return Math.ceil(wide + (text.length - wide) / CHARACTERS_PER_TOKEN);
}
