import { indent, padded, wrap } from '../base/layout.ts';
import type { Group, Operation, Style, Suite } from '../base/operation.ts';
import { operationsOf, type Parameter, parametersOf } from './parse.ts';
import { firstWord, subcommandsOf, summaryOfWord } from './words.ts';

const WIDEST_TERM = 26;

function usageOf(operation: Operation): string {
  const parameters = parametersOf(operation);
  const positionals = parameters
    .filter(({ flag }) => !flag)
    .map(({ placeholder, required }) => (required ? placeholder : `[${placeholder}]`));
  return ['reins', operation.name, ...positionals, ...(parameters.some(({ flag }) => flag) ? ['[options]'] : [])].join(
    ' ',
  );
}

const termOf = ({ flag, placeholder }: Parameter): string => (flag ? `--${flag} ${placeholder}`.trim() : placeholder);

function definitions(
  rows: string[][],
  width: number,
  column = Math.max(...rows.map(([term = '']) => (term.length > WIDEST_TERM ? 0 : term.length))),
): string {
  const lines = rows.map(([term = '', meaning = '']) => {
    const body = indent(wrap(meaning, Math.max(30, width - column - 4)).join('\n'), column + 4);
    return term.length > column ? `  ${term}\n${body}` : `  ${padded(term, column)}  ${body.trimStart()}`;
  });
  return lines.join('\n');
}

const summaries = (operations: Operation[]): string[][] => operations.map(({ name, summary }) => [name, summary]);

/** A first word stands for all its commands, so that the overview stays one screen. */
function firstWords(operations: Operation[]): string[][] {
  return [...new Set(operations.map(firstWord))].map((word) => {
    const members = subcommandsOf(operations, word);
    const head = operations.find(({ name }) => name === word) ?? members[0]?.suite;
    return [word, head?.summary ?? summaryOfWord(word, members)];
  });
}

const PURPOSE = 'reins keeps you in charge of what your coding agents build.';

/** What `reins --help` shows, in the order in which a newcomer needs it. Each fits a line of 80 columns. */
const DAILY: [title: string, commands: [word: string, meaning: string][]][] = [
  [
    'Start here',
    [
      ['inbox', 'Show what needs you, and guide you on. "reins" alone does this.'],
      ['ui', 'Open the same as a local page.'],
      ['demo', 'Watch it all work, on an invented history.'],
    ],
  ],
  [
    'Keep your agents to your rules',
    [
      ['rules', 'List your written rules, the most broken first.'],
      ['homework', 'Show what your agent got wrong, with the evidence.'],
      ['dream', 'Propose guards and notes from your rules and your history.'],
      ['review', 'Accept or reject the proposals, one key each.'],
      ['guard', 'List, try, let past or switch off the guards.'],
      ['setup', 'Give your agents the hooks that enforce them.'],
      ['doctor', 'Check that it all works, and name each fix.'],
    ],
  ],
  [
    'The other jobs',
    [
      ['ponder', 'Audit a subject until every part was really looked at.'],
      ['own', 'Check that you still understand your own code.'],
      ['start', 'Begin a task, which "done" proves and "accept" lands.'],
    ],
  ],
];

function dailyOverview({ bold, width }: Style): string[] {
  const column = Math.max(...DAILY.flatMap(([, commands]) => commands.map(([word]) => word.length)));
  return [
    `${PURPOSE}\n${bold('Usage:')} reins [COMMAND] [options]`,
    DAILY.map(([title, commands]) => `${bold(title)}\n${definitions(commands, width, column)}`).join('\n'),
    '"reins --help --all" lists every command. "reins COMMAND --help" explains one.',
  ];
}

function overview(groups: Group[], style: Style): string[] {
  const column = Math.max(...operationsOf(groups).map((operation) => firstWord(operation).length));
  const section = ({ title, operations }: Group): string => {
    const minor = new Set(operations.filter((operation) => operation.minor).map(firstWord));
    const major = operations.filter((operation) => !minor.has(firstWord(operation)));
    const rest = wrap(`Also: ${[...minor].join(', ')}`, style.width - 2).map((line) => `  ${style.dim(line)}`);
    return [style.bold(title), definitions(firstWords(major), style.width, column), ...(minor.size ? rest : [])].join(
      '\n',
    );
  };
  const sections = groups.filter(({ operations }) => operations.length).map(section);
  return [
    `${PURPOSE}\n${style.bold('Usage:')} reins COMMAND [options]`,
    sections.join('\n'),
    '"reins COMMAND --help" lists its options and subcommands. Every command takes --json.',
  ];
}

function suiteOverview(groups: Group[], suite: Suite, style: Style): string[] {
  const members = operationsOf(groups).filter((operation) => operation.suite === suite);
  const isShared = ({ key }: Parameter): boolean => members.every(({ input }) => key in input.entries);
  const shared = members.slice(0, 1).flatMap(parametersOf).filter(isShared);
  const entry = (usage: string, summary: string): string => `  ${usage}\n${indent(style.dim(summary), 6)}`;
  const entries = members.map((operation) => {
    const own = parametersOf(operation).filter((parameter) => !isShared(parameter));
    const terms = own.map((parameter) => (parameter.required ? termOf(parameter) : `[${termOf(parameter)}]`));
    return entry([operation.name, ...terms].join(' '), operation.summary);
  });
  return [
    suite.summary,
    `${style.bold('Usage:')} reins ${suite.name} COMMAND [options]`,
    [...entries, entry(`${suite.name} help [COMMAND]`, "Print this list, or one command's options.")].join('\n'),
    `Every command takes ${[...shared.map(termOf), '--json'].join(', ')} and --help.`,
  ];
}

function manual(groups: Group[], operation: Operation, style: Style): string[] {
  const options = [
    ...parametersOf(operation).map((parameter) => [termOf(parameter), parameter.description]),
    ['--json', 'Print one JSON object.'],
  ];
  const related = subcommandsOf(operationsOf(groups), operation.name);
  return [
    `${style.bold('Usage:')} ${usageOf(operation)}`,
    wrap(`${operation.summary} ${operation.details ?? ''}`.trim(), style.width).join('\n'),
    definitions(options, style.width),
    `${style.bold('Examples')}\n${indent(operation.examples.join('\n'), 2)}`,
    ...(related.length ? [`${style.bold('Subcommands')}\n${definitions(summaries(related), style.width)}`] : []),
  ];
}

export function helpFor(
  groups: Group[],
  { operation, all }: { operation: Operation | null; all?: boolean },
  style: Style,
  suite?: Suite,
): string {
  if (operation) return manual(groups, operation, style).join('\n\n');
  if (suite) return suiteOverview(groups, suite, style).join('\n\n');
  return (all ? overview(groups, style) : dailyOverview(style)).join('\n\n');
}

function referenceEntry(operation: Operation): string[] {
  const rows = parametersOf(operation).map(
    (parameter) => `| \`${termOf(parameter).replaceAll('|', '\\|')}\` | ${parameter.description} |`,
  );
  return [
    `## reins ${operation.name}`,
    wrap(`${operation.summary} ${operation.details ?? ''}`.trim(), 120).join('\n'),
    ['```sh', ...operation.examples, '```'].join('\n'),
    ...(rows.length ? [['| Argument | Meaning |', '|---|---|', ...rows].join('\n')] : []),
  ];
}

/** The same as Markdown, for docs/commands.md. */
export function commandReference(groups: Group[]): string {
  const opening =
    'Every command takes `--json` and `--help`. `npm run docs` writes this page from the operation table.';
  return `${['# Commands', opening, ...operationsOf(groups).flatMap(referenceEntry)].join('\n\n')}\n`;
}
