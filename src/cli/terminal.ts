import type { Terminal } from '../base/context.ts';
import { plain } from '../base/text.ts';

/** Ctrl-C, Ctrl-D and Escape. */
const CANCEL = ['\x03', '\x04', '\x1b'];
// biome-ignore lint/suspicious/noControlCharactersInRegex: matching them is the point
const KEY_SEQUENCE = /\x1b(?:\[[\d;]*|O)?[@-~]/g;

/** A terminal that is asked to puts these marks around a paste, whose letters are not answers. */
const MARK_PASTES = { on: '\x1b[?2004h', off: '\x1b[?2004l', start: '\x1b[200~', end: '\x1b[201~' };

/** Takes one key at a time, so that keys typed ahead are kept for the prompts that follow. */
function pressed(keys: string): Promise<string | null> {
  const { stdin } = process;
  return new Promise((resolve) => {
    const finish = (key: string | null, rest = ''): void => {
      stdin.off('data', onData).off('end', onEnd).pause().setRawMode(false);
      if (rest) stdin.unshift(rest);
      resolve(key);
    };
    let pasting = false;
    const onEnd = (): void => finish(null);
    const onData = (chunk: Buffer | string): void => {
      const [beforePaste = '', ...pastes] = `${pasting ? MARK_PASTES.start : ''}${chunk}`.split(MARK_PASTES.start);
      pasting = pastes.length > 0 && !pastes.at(-1)?.includes(MARK_PASTES.end);
      const text = beforePaste + pastes.map((paste) => paste.split(MARK_PASTES.end)[1] ?? '').join('');
      // An arrow key ends in a letter, which must not be taken for an answer.
      const typed = [...text.replace(KEY_SEQUENCE, '')];
      const at = typed.findIndex((key) => keys.includes(key) || CANCEL.includes(key));
      const key = typed[at];
      if (key) finish(CANCEL.includes(key) ? null : key, typed.slice(at + 1).join(''));
    };
    stdin.setRawMode(true).on('data', onData).on('end', onEnd).resume();
  });
}

/** Null unless a person is at both ends. */
export function terminalOf(json: boolean): Terminal | null {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return null;
  // With --json, standard output holds the envelope alone.
  const output = json || !process.stdout.isTTY ? process.stderr : process.stdout;
  const prompts = (): Promise<typeof import('@clack/prompts')> => import('@clack/prompts');
  return {
    width: Math.min(output.columns || 100, 120),
    show: (text) => void output.write(`${plain(text)}\n\n`),
    async confirm(message) {
      const { confirm } = await prompts();
      return (await confirm({ message: plain(message), initialValue: false, output })) === true;
    },
    async ask(message, draft) {
      const { text, isCancel } = await prompts();
      const answer = await text({ message: plain(message), initialValue: draft && plain(draft), output });
      return isCancel(answer) ? null : answer;
    },
    async key(prompt, keys) {
      const answer = pressed(keys);
      output.write(`${MARK_PASTES.on}${plain(prompt)} `);
      const key = await answer;
      output.write(`${key ?? ''}${MARK_PASTES.off}\n`);
      return key;
    },
  };
}
