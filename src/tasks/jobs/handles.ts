import { randomBytes } from 'node:crypto';
import { failed } from '../../base/errors.ts';
import { brief } from '../../base/text.ts';

// Short names that a model or a person can copy, such as R1-7K2M-9QX4-3F. The last two characters check the others.

/** Crockford's: no I, L, O or U. */
const DIGITS = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
/** A prime, so that any one wrong character, or two swapped neighbours, changes the remainder. */
const MODULUS = 1021;

export const HANDLE_LIFE_MS = 7 * 86_400_000;
export const HANDLES_KEPT = 512;

/** `C1` continues a wait, and `R1` names a run. */
type Family = 'C1' | 'R1';

function withCheck(family: Family, body: string): string {
  const sum = [...body].reduce((rest, digit) => (rest * 32 + DIGITS.indexOf(digit)) % MODULUS, 0);
  return `${family}-${body.slice(0, 4)}-${body.slice(4)}-${DIGITS[sum >> 5]}${DIGITS[sum % 32]}`;
}

export const newHandle = (family: Family): string =>
  withCheck(family, [...randomBytes(8)].map((byte) => DIGITS[byte % 32]).join(''));

/** The handle as it was issued, whatever its case. It is then safe as a file's name. */
export function parseHandle(family: Family, typed: string): string {
  const text = typed.trim().toUpperCase().replaceAll('O', '0').replace(/[IL]/g, '1');
  const [, kind, ...halves] = /^([CR]1)-([0-9A-TV-Z]{4})-([0-9A-TV-Z]{4})-\w\w$/.exec(text) ?? [];
  if (!kind)
    throw failed('bad_handle', `"${brief(typed, 40)}" is not a handle. One looks like ${family}-XXXX-XXXX-XX.`);
  if (withCheck(kind as Family, halves.join('')) !== text)
    throw failed('bad_handle', `${text} has a wrong character: its checksum does not match. Copy it again.`);
  if (kind === family) return text;
  const command = kind === 'C1' ? 'await --resume' : 'progress';
  throw failed('bad_handle', `${text} is a handle for "reins ${command}".`, `reins ${command} ${text}`);
}
