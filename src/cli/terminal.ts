import type { Terminal } from '../base/context.ts';
import { plain } from '../base/text.ts';

/** Null unless a person is at both ends. */
export function terminalOf(json: boolean): Terminal | null {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return null;
  // With --json, standard output holds the envelope alone.
  const output = json || !process.stdout.isTTY ? process.stderr : process.stdout;
  const prompts = (): Promise<typeof import('@clack/prompts')> => import('@clack/prompts');
  return {
    show: (text) => void output.write(`${plain(text)}\n\n`),
    async confirm(message) {
      const { confirm } = await prompts();
      return (await confirm({ message: plain(message), initialValue: false, output })) === true;
    },
    async ask(message) {
      const { text, isCancel } = await prompts();
      const answer = await text({ message: plain(message), output });
      return isCancel(answer) ? null : answer;
    },
  };
}
