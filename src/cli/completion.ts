import type { Implementation, Operation, Outcome } from '../base/operation.ts';
import { type Parameter, parametersOf } from './parse.ts';
import { subcommandsOf, summaryOfWord } from './words.ts';

// Each script only hands the words to reins, so it stays right after an upgrade. With no answer it completes files.

type Shell = 'bash' | 'zsh' | 'fish';

interface Candidate {
  word: string;
  summary: string;
}

const SCRIPTS: Record<Shell, string> = {
  bash: `_reins() {
  local IFS=$'\\n'
  COMPREPLY=($(reins completion bash -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _reins reins`,
  zsh: `#compdef reins
_reins() {
  local -a found=(\${(f)"$(reins completion zsh -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then _describe reins found; else _files; fi
}
if [[ $funcstack[1] == _reins ]]; then _reins; else compdef _reins reins; fi`,
  fish: `function __reins_complete
  set -l current (commandline -ct)
  reins completion fish -- (commandline -opc)[2..] "$current" 2>/dev/null | string match -er .
  or __fish_complete_path "$current"
end
complete -c reins -f -a '(__reins_complete)'`,
};

const LINES: Record<Shell, (candidate: Candidate) => string> = {
  bash: ({ word }) => word,
  zsh: ({ word, summary }) => (summary ? `${word}:${summary}` : word),
  fish: ({ word, summary }) => (summary ? `${word}\t${summary}` : word),
};

const EVERYWHERE: Candidate[] = [
  { word: '--json', summary: 'Print one JSON object.' },
  { word: '--help', summary: 'Show the options.' },
];

const valuesOf = (parameter?: Parameter): Candidate[] =>
  parameter?.choices.map((word) => ({ word, summary: '' })) ?? [];

function nextWords(operations: Operation[], typed: string[]): Candidate[] {
  const below = typed.length ? subcommandsOf(operations, typed.join(' ')) : operations;
  return [...new Set(below.map(({ name }) => name.split(' ')[typed.length] ?? ''))].map((word) => {
    const name = [...typed, word].join(' ');
    const members = subcommandsOf(operations, name);
    const head = operations.find((operation) => operation.name === name) ?? members[0]?.suite;
    return { word, summary: head?.summary ?? summaryOfWord(name, members) };
  });
}

/** What may follow the words that are complete. */
function candidatesAfter(operations: Operation[], typed: string[], wantsOption: boolean): Candidate[] {
  const [operation] = operations
    .filter(({ name }) => name.split(' ').every((word, at) => word === typed[at]))
    .sort((a, b) => b.name.length - a.name.length);
  const parameters = operation ? parametersOf(operation) : [];
  const open = parameters.find(({ flag, type }) => type !== 'boolean' && typed.at(-1) === `--${flag}`);
  if (open) return valuesOf(open);
  if (wantsOption) {
    const options = parameters.filter(({ flag }) => flag);
    return [...options.map(({ flag, description }) => ({ word: `--${flag}`, summary: description })), ...EVERYWHERE];
  }
  const first = typed.join(' ') === operation?.name ? parameters.find(({ flag }) => !flag) : undefined;
  return [...nextWords(operations, typed), ...valuesOf(first)];
}

interface Result extends Outcome {
  script: string | null;
  candidates: Candidate[];
}

export const completing = (operations: Operation[]): Implementation<{ shell: Shell; words: string[] }, Result> => ({
  run({ shell, words }) {
    const current = words.at(-1);
    if (current === undefined) return { script: SCRIPTS[shell], candidates: [], warnings: [], next: null };
    const all = candidatesAfter(operations, words.slice(0, -1), current.startsWith('-'));
    return { script: null, candidates: all.filter(({ word }) => word.startsWith(current)), warnings: [], next: null };
  },
  render: ({ script, candidates }, _, { shell }) => script ?? candidates.map(LINES[shell]).join('\n'),
});
