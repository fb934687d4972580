import { typedWords } from '../content.ts';

const CLIENTS_OWN_PROMPT =
  /^(?:System: |Please continue\.$|This is the Gemini CLI\. |I ran the following shell command:|Here is the user's editor context)/;

/** What an @-mention pulled in follows the prompt. */
const REFERENCED_FILES = /\n*--- Content from referenced files ---.*/s;

export function personsWords(prompt: string): string {
  const words = typedWords(prompt.replace(REFERENCED_FILES, ''));
  return CLIENTS_OWN_PROMPT.test(words) ? '' : words;
}
