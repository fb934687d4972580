// Most of an agent's commands are words and quotes joined by `&&`, `;` and `|`. Those are read without the parser,
// which is slow to load and to warm up.

export interface SimpleCommand {
  words: string[];
  outputs: { path: string; appends: boolean; errorsOnly: boolean }[];
  /** What follows it: `&&`, `||`, `|`, `;`, a line feed, or nothing. */
  operator: string;
}

const TOKEN =
  /[ \t]*(?:(&&|\|\|?|;|\n|$)|\d?>&\d(?=[\s;|&]|$)|(\d?>>?)?[ \t]*((?:[\w./:@,+=%~*?^-]|'[^']*'|"(?:[^"$`\\]|\\[^"$`\\\n])*")+))/y;
const KEYWORDS = new Set(
  'if then else elif fi for while until do done case in esac select function coproc time'.split(' '),
);
/** `NAME+=value`, and a descriptor of several digits. */
const LOOKS_LIKE_A_WORD = /\w\+=|\d\d>/;
/** The first pattern above backtracks through a longer word by recursion. */
const LONGEST = 10_000;

/** Null if the line has any other syntax, such as a variable, a heredoc or a loop. */
export function simpleCommandsIn(source: string): SimpleCommand[] | null {
  if (source.length > LONGEST || LOOKS_LIKE_A_WORD.test(source)) return null;
  const commands: SimpleCommand[] = [];
  let command: SimpleCommand = { words: [], outputs: [], operator: '' };
  for (TOKEN.lastIndex = 0; ; ) {
    const token = TOKEN.exec(source);
    if (!token) return null;
    const { 1: operator, 2: redirection, 3: quoted } = token;
    if (quoted) {
      const word =
        quoted.includes('"') || quoted.includes("'") ? quoted.replace(/'([^']*)'|"([^"]*)"/g, '$1$2') : quoted;
      if (!redirection && !command.words.length && KEYWORDS.has(word)) return null;
      if (!redirection) command.words.push(word);
      else
        command.outputs.push({ path: word, appends: redirection.endsWith('>>'), errorsOnly: redirection[0] === '2' });
    } else if (operator !== undefined) {
      command.operator = operator;
      if (command.words.length || command.outputs.length) commands.push(command);
      else if (operator && operator !== '\n') return null;
      if (!operator) return commands;
      command = { words: [], outputs: [], operator: '' };
    } else if (!command.words.length && !command.outputs.length) return null;
  }
}
