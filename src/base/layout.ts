/** Laying text out for a terminal. */

const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]/g;
const UNSPACED = /[\u0300-\u036f]|[\u1160-\u11ff]|[\u200b-\u200d]/g;

/** Columns on a terminal, where East Asian characters take two, and the marks of a decomposed letter none. */
export const widthOf = (text: string): number =>
  text.length + (text.match(WIDE)?.length ?? 0) - (text.match(UNSPACED)?.length ?? 0);

export const padded = (text: string, width: number): string => text + ' '.repeat(Math.max(0, width - widthOf(text)));

export const indent = (text: string, columns: number): string => text.replace(/^(?=.)/gm, ' '.repeat(columns));

/** Breaks one paragraph at its spaces. A word longer than `width` stays whole, so that it can be copied. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = '';
  for (const word of text.split(/\s+/)) {
    if (line && widthOf(`${line} ${word}`) > width) {
      lines.push(line);
      line = word;
    } else line = line ? `${line} ${word}` : word;
  }
  return [...lines, line];
}

export function table(rows: string[][]): string[] {
  const widths = rows.reduce<number[]>(
    (widest, row) => row.map((cell, column) => Math.max(widest[column] ?? 0, widthOf(cell))),
    [],
  );
  return rows.map((row) =>
    row
      .map((cell, column) => padded(cell, widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
