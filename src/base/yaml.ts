import type * as yaml from 'yaml';
// Under Node the package resolves to CommonJS whose `require` of built-in modules fails in an ESM bundle.
// @ts-expect-error: its ESM build has no declarations of its own
import { parse } from '../../node_modules/yaml/browser/index.js';

/** Throws at the first error, and prints no warnings. */
export const parseYaml = (text: string): unknown => (parse as typeof yaml.parse)(text, { logLevel: 'error' });
