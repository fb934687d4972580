/** As many spaces, on as many lines. */
export const blank = (part: string): string => part.replace(/[^\n]+/g, ({ length }) => ' '.repeat(length));

/** Blanks out what the writer only shows: code blocks, quoted lines and quoted phrases. Positions stay the same. */
export function ownWords(text: string): string {
  if (!/[`>"“「'‘’]/.test(text)) return text;
  return text
    .replace(/[‘’]/g, "'")
    .replace(/```[\s\S]*?(?:```|(?![\s\S]))|^ {0,3}>.*/gm, blank)
    .replace(
      /"[^"\n]{1,400}"|“[^”\n]{1,400}”|「[^」\n]{1,400}」|(?<![\p{L}\p{N}])'[^'\n]* [^'\n]*'(?![\p{L}\p{N}])/gu,
      (phrase) => `"${blank(phrase.slice(2))}"`,
    );
}
