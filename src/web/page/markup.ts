export interface Piece {
  kind: 'plain' | 'code' | 'bold';
  text: string;
}

const DOUBLE_CODE = /`` ?(?<double>[^\n]{1,500}?) ?``/;
/** A text that was cut short may have lost its closing backtick. */
const CODE = /`(?<code>[^`\n]+)(?:`|(?<=…)(?=["”]?$))/;
/** The stars of a path such as `src/**` are no emphasis. */
const BOLD = /(?<![\w/*])\*\*(?![\s/*.])(?<bold>[^\n]{1,500}?)(?<![\s/])\*\*/;
const MARKUP = new RegExp([DOUBLE_CODE, CODE, BOLD].map(({ source }) => source).join('|'), 'g');

export function piecesOf(text: string): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (const match of text.matchAll(MARKUP)) {
    const { double, code = double, bold } = match.groups ?? {};
    pieces.push({ kind: 'plain', text: text.slice(from, match.index) });
    pieces.push(bold ? { kind: 'bold', text: bold } : { kind: 'code', text: code ?? '' });
    from = match.index + match[0].length;
  }
  return [...pieces, { kind: 'plain', text: text.slice(from) }];
}
