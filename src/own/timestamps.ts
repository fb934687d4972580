export const DAY_MS = 86_400_000;

const WRITTEN = /^2\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\dZ$/;
const USUAL = /^\d{4}-\d\d-\d\dT\d\d:\d\d:[0-5]\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/;
const DATE = /(\d{4})-?(?:(\d\d)-?(\d\d)|W(\d\d)-?([1-7])|(\d{3}))/;
const TIME = /(\d\d)(?::?(\d\d)(?::?(\d\d))?)?(?:[.,](\d+))?/;
const ZONE = /Z|([+\u2212-])(\d\d)(?::?(\d\d))?/;
const ANY = new RegExp(`^${DATE.source}(?:[T ]${TIME.source} ?(?:${ZONE.source})?)?$`, 'i');

function midnightOf([year, month, day, week, weekday, ordinal]: (string | undefined)[]): number {
  if (month) return Date.parse(`${year}-${month}-${day}T00:00:00Z`);
  if (Number(ordinal) > 366 || Number(week) > 53) return Number.NaN;
  if (ordinal) return Date.UTC(Number(year), 0, Number(ordinal));
  // The first week is the one that holds 4 January.
  const fourth = new Date(Date.UTC(Number(year), 0, 4));
  return fourth.getTime() + ((Number(week) - 1) * 7 + Number(weekday) - (fourth.getUTCDay() || 7)) * DAY_MS;
}

const twoDigits = (text: string, at: number): number => (text.charCodeAt(at) - 48) * 10 + text.charCodeAt(at + 1) - 48;

const months = new Map<number, number>();

/** The form that reins writes. A ledger can hold tens of thousands, and this is quicker than `Date.parse`. */
function parseWritten(text: string): number {
  const year = twoDigits(text, 0) * 100 + twoDigits(text, 2);
  const month = twoDigits(text, 5) - 1;
  let first = months.get(year * 12 + month);
  if (first === undefined) {
    first = Date.UTC(year, month);
    months.set(year * 12 + month, first);
  }
  const hours = (twoDigits(text, 8) - 1) * 24 + twoDigits(text, 11);
  return first + ((hours * 60 + twoDigits(text, 14)) * 60 + twoDigits(text, 17)) * 1000;
}

/** Milliseconds since 1970 for any ISO 8601 date or time, or NaN. One with no zone is in UTC, on every machine. */
export function parseTimestamp(text: string): number {
  if (WRITTEN.test(text)) return parseWritten(text);
  if (USUAL.test(text)) return Date.parse(text);
  const parts = ANY.exec(text.trim());
  if (!parts) return Number.NaN;
  const [hour = '0', minute, second, fraction = '0', sign = '+', zoneHour = '0', zoneMinute = '0'] = parts.slice(7);
  const [hours = 0, minutes = 0, seconds = 0] = [hour, minute, second].map((part) => Number(part ?? 0));
  if (hours > 24 || minutes > 59 || seconds > 60) return Number.NaN;
  const lastUnit = second ? 1 : minute ? 60 : 3600;
  const zone = (Number(zoneHour) * 3600 + Number(zoneMinute) * 60) * (sign === '+' ? 1 : -1);
  const sinceMidnight = hours * 3600 + minutes * 60 + seconds + Number(`0.${fraction}`) * lastUnit - zone;
  return midnightOf(parts.slice(1, 7)) + Math.round(sinceMidnight * 1000);
}

/** Whole seconds, which is the only form that jq's date functions read. */
export const timestampOf = (time: number): string => `${new Date(time).toISOString().slice(0, 19)}Z`;
