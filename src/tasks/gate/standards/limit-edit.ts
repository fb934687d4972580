import { decodeText } from '../../../base/encoding.ts';
import { failed } from '../../../base/errors.ts';
import { exactText } from '../../../base/exact-text.ts';
import { fields } from '../../../base/json.ts';
import { parseToml } from '../../../config/config.ts';

const ASSIGNMENT = /(\blimit["']?[ \t]*=[ \t]*)[\d+][\w.+-]*/g;

/** TOML reads a long run of digits as an integer, which may then be too large. */
const literalOf = (limit: number): string => (limit > Number.MAX_SAFE_INTEGER ? limit.toExponential() : String(limit));

async function withLimit(bytes: Buffer, name: string, limit: number): Promise<Buffer> {
  const { text, encode } = exactText(bytes);
  // The word may also be in a comment, a string or another table, so each place is tried.
  for (const { 0: whole, 1: left, index } of text.matchAll(ASSIGNMENT)) {
    const edited = encode(text.slice(0, index) + left + literalOf(limit) + text.slice(index + whole.length));
    const document = await parseToml(decodeText(edited), '').catch(() => null);
    if (fields(fields(fields(document).standards)[name]).limit === limit) return edited;
  }
  throw failed('bad_config', `reins.toml: the limit of ${name} is not written in a way that reins can edit.`);
}

/** reins.toml with other limits, and every other byte as it was. */
export async function withLimits(bytes: Buffer, limits: { name: string; to: number }[]): Promise<Buffer> {
  let edited = bytes;
  for (const { name, to } of limits) edited = await withLimit(edited, name, to);
  return edited;
}
