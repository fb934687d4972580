import { type ParseOptions, parse, type SchemaOptions } from 'yaml';

/** Throws at the first error, and prints no warnings. */
export const parseYaml = (text: string, options: ParseOptions & SchemaOptions = {}): unknown =>
  parse(text, { ...options, logLevel: 'error' });
