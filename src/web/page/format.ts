import { ago } from '../../inbox/wording.ts';

const CLIENTS: Record<string, string> = {
  claude: 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  opencode: 'OpenCode',
  copilot: 'Copilot CLI',
  cursor: 'Cursor',
};

export const clientName = (client: string): string => CLIENTS[client] ?? client;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** `test-masking` and `INSUFFICIENT_DATA` as words. */
export const inWords = (name: string): string =>
  name.charAt(0).toUpperCase() + name.slice(1).toLowerCase().replace(/[-_]/g, ' ');

type Time = number | string;

export const day = (time: Time): string => new Date(time).toLocaleDateString('en', { month: 'short', day: 'numeric' });

export const date = (time: Time): string => new Date(time).toLocaleDateString('en', { dateStyle: 'medium' });

export const moment = (time: Time): string =>
  new Date(time).toLocaleString('en', { dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' });

export const since = (time: Time): string => ago(new Date(time).getTime(), Date.now());

export const percent = (part: number): string => `${Math.round(part * 100)}%`;

export const shortCommit = (commit: string): string => commit.slice(0, 10);

export const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

const NAME_CHARACTERS = 70;

/** Some words in quotes, short enough to name a thing in a notice. */
export function quoted(text: string): string {
  const letters = [...text.replace(/\s+/g, ' ').replaceAll('`', '').trim().replace(/\.$/, '')];
  return `“${letters.slice(0, NAME_CHARACTERS).join('')}${letters.length > NAME_CHARACTERS ? '…' : ''}”`;
}

export const clientNames = (clients: string[]): string => new Intl.ListFormat('en').format(clients.map(clientName));
