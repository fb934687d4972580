import { fields, items, string } from '../base/json.ts';

// An agent's question comes with options in its own words. Only what the person wrote instead, or added, is theirs.

/** What a client writes where the person picked nothing, or in a question with only two answers. */
const PLACEHOLDERS = [
  'Yes',
  'No',
  'None of the above',
  'Other',
  '(no option selected)',
  '(notes only)',
  '[No preference]',
];
/** Several picks are joined into one answer, and typed words come last. */
const SEPARATOR = ', ';

/** The labels that a question tool's `questions` offer. */
export const optionsIn = (questions: unknown): string[] =>
  items(questions)
    .flatMap((question) => items(fields(question).options))
    .map((option) => string(fields(option).label ?? option));

function withoutPicks(answer: string, options: string[]): string {
  if (PLACEHOLDERS.includes(answer)) return '';
  let rest = answer + SEPARATOR;
  const nextPick = (): string | undefined => options.find((option) => rest.startsWith(option + SEPARATOR));
  for (let pick = nextPick(); pick !== undefined; pick = nextPick()) rest = rest.slice(pick.length + SEPARATOR.length);
  return rest.slice(0, -SEPARATOR.length).trim();
}

/** The answers that were typed, one a line. */
export function typedAnswers(answers: unknown[], options: string[]): string {
  const longestFirst = options.toSorted((a, b) => b.length - a.length);
  const typed = answers.map((answer) => withoutPicks(string(answer), longestFirst)).filter(Boolean);
  return [...new Set(typed)].join('\n');
}
