/** The version in what a client prints for `--version`. Empty if there is none. */
export const versionIn = (printed: string): string => /\d+\.\d+\.\d+/.exec(printed)?.[0] ?? '';
