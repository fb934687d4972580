/** Blanks out what the writer only shows: code blocks, quoted lines and quoted phrases. Positions stay the same. */
export function ownWords(text: string): string {
  if (!/[`>"“「'‘’]/.test(text)) return text;
  const blank = (part: string): string => part.replace(/[^\n]/g, ' ');
  return text
    .replace(/[‘’]/g, "'")
    .replace(/```[\s\S]*?(?:```|(?![\s\S]))|^ {0,3}>.*/gm, blank)
    .replace(
      /"[^"\n]{1,400}"|“[^”\n]{1,400}”|「[^」\n]{1,400}」|(?<![\p{L}\p{N}])'[^'\n]* [^'\n]*'(?![\p{L}\p{N}])/gu,
      (phrase) => `"${blank(phrase.slice(2))}"`,
    );
}

/** The bounds of the sentence that holds position `at`. */
export function sentenceAt(text: string, at: number): [start: number, end: number] {
  const from = Math.max(0, at - 400);
  const opening = [...text.slice(from, at).matchAll(/[.!?]\**\s|[。\n]/g)].at(-1);
  const closing = /[.!?。](?=\**(?:\s|$))|(?=\n)/.exec(text.slice(at, at + 400));
  return [
    opening ? from + opening.index + opening[0].length : from,
    closing ? at + closing.index + closing[0].length : Math.min(text.length, at + 400),
  ];
}

export const sentenceAround = (text: string, at: number): string => text.slice(...sentenceAt(text, at)).trim();
