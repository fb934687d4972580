// Most of an agent's commands are words and quotes joined by `&&`, `;` and `|`. A hook reads those without the parser.

export interface SimpleCommand {
  words: string[];
  outputs: { path: string; appends: boolean }[];
  /** Its output goes to the next. */
  piped: boolean;
}

const TOKEN =
  /[ \t]*(?:(&&|\|\|?|;|\n|$)|\d?>&\d(?=[\s;|&]|$)|(\d?>>?)?[ \t]*((?:[\w./:@,+=%~*?^-]|'[^']*'|"[^"$`\\]*")+))/y;
const KEYWORDS = new Set(
  'if then else elif fi for while until do done case esac select function coproc time'.split(' '),
);
/** The pattern above backtracks through a longer word by recursion. */
const LONGEST = 10_000;

/** Null if the line has any other syntax, such as a variable, a heredoc or a loop. */
export function simpleCommandsIn(source: string): SimpleCommand[] | null {
  if (source.length > LONGEST) return null;
  const commands: SimpleCommand[] = [];
  let command: SimpleCommand = { words: [], outputs: [], piped: false };
  for (TOKEN.lastIndex = 0; ; ) {
    const [token, operator, redirection, quoted] = TOKEN.exec(source) ?? [];
    if (token === undefined) return null;
    if (quoted) {
      const word =
        quoted.includes('"') || quoted.includes("'") ? quoted.replace(/'([^']*)'|"([^"]*)"/g, '$1$2') : quoted;
      if (!redirection && !command.words.length && KEYWORDS.has(word)) return null;
      if (redirection) command.outputs.push({ path: word, appends: redirection.endsWith('>>') });
      else command.words.push(word);
    } else if (operator !== undefined) {
      if (command.words.length || command.outputs.length) commands.push({ ...command, piped: operator === '|' });
      if (!operator) return commands;
      command = { words: [], outputs: [], piped: false };
    }
  }
}
