const SPELLINGS: Record<string, string> = {
  u: 'you',
  ur: 'your',
  im: 'i am',
  ive: 'i have',
  youre: 'you are',
  youve: 'you have',
  thats: 'that is',
  theres: 'there is',
};
const ENDINGS: Record<string, string> = { re: 'are', ve: 'have', m: 'am', d: 'would', ll: 'will', s: 'is' };
const FILLER =
  /(?:^|[,;:—–] *| - )(?:(?:ok(?:ay)?|hm+|um+|uh+|ugh+|oh|ah|again|wait|no(?! need| reason)|nope|but|and|so|well|hey|actually|sorry|please|pls|also|just|i think|looks like|seems like)\b[,! ]*)*/g;

const SHORT_FORM =
  /\b(?:(u|ur|im|ive|youre|youve|thats|theres)(?!')|(do|does|did|is|are|was|were|have|has|had|should|would|could|ca|wo)n'?t|(i|u|you|we|they|that|this|it|there|what)'(re|ve|m|d|ll|s))\b/g;

function longForm(_: string, word?: string, negated?: string, subject = '', ending = ''): string {
  if (word) return SPELLINGS[word] ?? word;
  return negated ? `${negated} not` : `${SPELLINGS[subject] ?? subject} ${ENDINGS[ending]}`;
}

/** An English sentence with one spelling for each word, and each clause on a line of its own, without filler. */
export const normalize = (sentence: string): string => sentence.replace(SHORT_FORM, longForm).replace(FILLER, '\n');
