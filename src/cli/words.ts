import * as v from 'valibot';
import { indent, table } from '../base/layout.ts';
import type { Group, Operation } from '../base/operation.ts';

export const firstWord = ({ name }: Pick<Operation, 'name'>): string => name.split(' ')[0] as string;

export const subcommandsOf = (operations: Operation[], word: string): Operation[] =>
  operations.filter(({ name }) => name.startsWith(`${word} `));

const SUMMARIES: Record<string, string> = {
  guard: "Propose, list, try and switch off the checks on an agent's tool calls.",
};

/** For a word that only groups commands. */
export const summaryOfWord = (word: string, members: Operation[]): string =>
  SUMMARIES[word] ?? `Commands: ${members.map(({ name }) => name.slice(word.length + 1)).join(', ')}.`;

function listing(word: string, members: Operation[]): Operation {
  const commands = members.map(({ name, summary }) => ({ name, summary }));
  return {
    name: word,
    summary: summaryOfWord(word, members),
    input: v.object({}),
    examples: members.slice(0, 3).flatMap(({ examples }) => examples.slice(0, 1)),
    load: async () => ({
      run: () => ({ commands, warnings: [], next: `reins ${commands[0]?.name} --help` }),
      render: (_, { bold }) =>
        `${bold('Usage:')} reins ${word} COMMAND [options]\n\n${indent(table(commands.map(Object.values)).join('\n'), 2)}`,
    }),
  };
}

/** Makes a command of each word that only groups others: it lists them. */
export function withGroupWords(groups: Group[]): Group[] {
  const all = groups.flatMap(({ operations }) => operations);
  const isBare = (operation: Operation): boolean =>
    !operation.suite &&
    all.find((other) => firstWord(other) === firstWord(operation)) === operation &&
    !all.some(({ name }) => name === firstWord(operation));
  return groups.map((group) => ({
    ...group,
    operations: group.operations.flatMap((operation) =>
      isBare(operation)
        ? [listing(firstWord(operation), subcommandsOf(all, firstWord(operation))), operation]
        : operation,
    ),
  }));
}
