import { parse } from 'yaml';

/** Throws at the first error, and prints no warnings. */
export const parseYaml = (text: string): unknown => parse(text, { logLevel: 'error' });
