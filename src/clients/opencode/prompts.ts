import { typedWords } from '../content.ts';

/** Version 1 stores a skill that the person ran as if they had typed its whole body. */
export const SKILL = /^Base directory for this skill: (.+)\n?(?:Relative paths in this skill.*\n?)?([\s\S]*)/m;

const QUOTED = /^"((?:[^"\\]|\\.)*\s(?:[^"\\]|\\.)*)"$/s;
const LONGEST_ARGUMENT = 100_000;

/** `opencode run` puts quotes around each argument that has a space in it. Undefined for any other text. */
export function unquoted(text: string): string | undefined {
  return text.length < LONGEST_ARGUMENT ? QUOTED.exec(text.trim())?.[1]?.replaceAll('\\"', '"') : undefined;
}

export const personsWords = (prompt: string): string =>
  SKILL.test(prompt) ? '' : typedWords(unquoted(prompt) ?? prompt);
