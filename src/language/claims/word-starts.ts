/** The start of each word, or a pair of characters where there are no spaces. It is for a rough and quick comparison. */
export const wordStartsOf = (text: string): string[] =>
  text.toLowerCase().match(/(?<!\p{L})\p{L}{3,4}|[^\0-\u2e7f]{2}/gu) ?? [];
