import { escapeRegExp } from '../../base/escape.ts';
import type { Rule } from '../../rules/rule.ts';

/** The values of these fields, and these values, are words of the rule language. The rest is the person's. */
const OWN_FIELDS = ['kind', 'action', 'of'];
const OWN_WORDS = ['edit', 'finish'];

/** A rule's description in pieces, of which every second is one of its commands, paths or patterns. */
export function splitAtLiterals(description: string, rule: Rule): string[] {
  const literals = Object.entries(rule)
    .flatMap(([key, value]) => (OWN_FIELDS.includes(key) ? [] : value))
    .filter((value) => typeof value === 'string' && value && !OWN_WORDS.includes(value))
    .sort((a, b) => b.length - a.length);
  if (!literals.length) return [description];
  const any = `(?:${literals.map(escapeRegExp).join('|')})`;
  const pieces = description.split(new RegExp(`(?<= )("${any}"|/${any}/|${any})(?=[ ,]|$)`));
  return pieces.map((piece, at) => (at % 2 && !literals.includes(piece) ? piece.replace(/^"(.*)"$/s, '$1') : piece));
}
