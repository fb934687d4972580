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
