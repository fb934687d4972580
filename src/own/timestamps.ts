export const DAY_MS = 86_400_000;

/** What `Date.parse` reads alike on every machine. The other forms are only in imported ledgers. */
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

/** The seconds in the last part that a time has, which is the part that its fraction divides. */
function secondsInLastPart(minute: string | undefined, second: string | undefined): number {
  if (second) return 1;
  return minute ? 60 : 3600;
}

/** Milliseconds since 1970 for any ISO 8601 date or time, or NaN. One with no zone is in UTC, on every machine. */
export function parseTimestamp(text: string): number {
  if (USUAL.test(text)) return Date.parse(text);
  const parts = ANY.exec(text.trim());
  if (!parts) return Number.NaN;
  const [hour = '0', minute, second, fraction = '0', sign = '+', zoneHour = '0', zoneMinute = '0'] = parts.slice(7);
  const [hours = 0, minutes = 0, seconds = 0] = [hour, minute, second].map((part) => Number(part ?? 0));
  if (hours > 24 || minutes > 59 || seconds > 60) return Number.NaN;
  const lastUnit = secondsInLastPart(minute, second);
  const zone = (Number(zoneHour) * 3600 + Number(zoneMinute) * 60) * (sign === '+' ? 1 : -1);
  const sinceMidnight = hours * 3600 + minutes * 60 + seconds + Number(`0.${fraction}`) * lastUnit - zone;
  return midnightOf(parts.slice(1, 7)) + Math.round(sinceMidnight * 1000);
}

/** Whole seconds, which is the only form that jq's date functions read. */
export const timestampOf = (time: number): string => `${new Date(time).toISOString().slice(0, 19)}Z`;
