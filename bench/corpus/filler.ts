import type { Random } from './random.ts';

const WORDS =
  'order cart user token cache queue parser schema route retry config worker index stream price invoice session buffer'.split(
    ' ',
  );
const FOREIGN = ['café naïve', '주문 처리 완료', '设置已保存', 'ошибка сети', '✓ passed 🎉'];
const POOL_LINES = 40_000;
const TYPICAL_LINE_BYTES = 64;

export const word = (random: Random): string => random.pick(WORDS);

export const prose = (random: Random, words: number): string =>
  Array.from({ length: words }, () => word(random)).join(' ');

/** Now and then, a few words beyond ASCII with a space before them. */
export const foreignTail = (random: Random, probability: number): string =>
  random.chance(probability) ? ` ${random.pick(FOREIGN)}` : '';

const LINES: ((r: Random) => string)[] = [
  (r) => `  const ${word(r)}${r.int(1, 99)} = await ${word(r)}.get("${word(r)}", { ${word(r)}: ${r.int(0, 999)} });`,
  (r) =>
    `src/${word(r)}/${word(r)}.ts:${r.int(1, 900)}:\tif (!/\\w+/.test(${word(r)})) throw new Error("${prose(r, 3)}");`,
  (r) => `[info] ${r.hex(8)} ${prose(r, 6)} in ${r.int(1, 900)}ms${foreignTail(r, 0.1)}`,
];

/** Gives about that many bytes of tool output. */
export type Filler = (bytes: number) => string;

/** Slices one pool of lines like code and logs, which is far quicker than making each line anew. */
export function makeFiller(random: Random): Filler {
  const pool = Array.from({ length: POOL_LINES }, () => random.pick(LINES)(random));
  return (bytes) => {
    const start = random.int(0, POOL_LINES - 1);
    const length = Math.ceil(bytes / TYPICAL_LINE_BYTES);
    return Array.from({ length }, (_, index) => pool[(start + index) % POOL_LINES]).join('\n');
  };
}
