import type { ClientName } from './names.ts';

/** The releases that `.ci/run` tests, one for each major version that reins supports. */
export const TESTED_VERSIONS: Record<ClientName, string[]> = {
  claude: ['2.1.358'],
  codex: ['0.177.3'],
  gemini: ['0.72.0'],
  opencode: ['1.19.5', '2.2.5'],
  copilot: ['1.0.102'],
  cursor: [],
};

/** The version in what a client prints for `--version`. Empty if there is none. */
export const versionIn = (printed: string): string => /\d+\.\d+\.\d+/.exec(printed)?.[0] ?? '';

/** How a release stands to those that were tested. Clients release weekly, so a later one of a tested major counts. */
export function standingOf(client: ClientName, version: string): 'supported' | 'older' | 'newer' {
  const numbers = (text: string): number[] => text.split('.').map(Number);
  const [major = 0, minor = 0] = numbers(version);
  const tested = TESTED_VERSIONS[client].map(numbers);
  if (tested.some(([its = 0, least = 0]) => major === its && minor >= least)) return 'supported';
  return tested.some(([its = 0]) => major <= its) ? 'older' : 'newer';
}
