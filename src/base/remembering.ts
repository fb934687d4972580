import { detached } from './text.ts';

const MOST_CHARACTERS = 500_000;

/** A function of a text that keeps its recent answers, in bounded memory. Agents run the same commands many times. */
export function remembering<T extends object | string>(compute: (text: string) => T): (text: string) => T {
  const answers = new Map<string, T>();
  let characters = 0;
  return (text) => {
    let answer = answers.get(text);
    if (answer) return answer;
    if (characters > MOST_CHARACTERS) {
      answers.clear();
      characters = 0;
    }
    const kept = detached(text);
    answer = compute(kept);
    answers.set(kept, answer);
    characters += text.length + 100;
    return answer;
  };
}
