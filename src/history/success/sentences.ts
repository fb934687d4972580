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
