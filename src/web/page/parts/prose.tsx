import type { VNode } from 'preact';
import { piecesOf } from '../markup.ts';

const TAGS = { code: 'code', bold: 'b' } as const;

/** A note's or a rule's text. Code and bold are shown as such, and nothing else in it is markup. */
export const Prose = ({ text }: { text: string }): VNode => (
  <>
    {piecesOf(text).map(({ kind, text: words }, at) => {
      if (kind === 'plain') return words;
      const Tag = TAGS[kind];
      return <Tag key={at}>{kind === 'bold' ? <Prose text={words} /> : words}</Tag>;
    })}
  </>
);

/** The words that a proposal rests on. */
export const Said = ({ words }: { words: string | undefined }): VNode | null =>
  words ? (
    <q class="said" dir="auto">
      {words}
    </q>
  ) : null;
