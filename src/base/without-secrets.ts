import { redact, type Secret } from './redact.ts';

export interface Storing {
  /** Fields whose text is a key to something, such as an id or a path, and so has to stay as it is. */
  keys?: ReadonlySet<string>;
  /** A marker can be longer than its secret. It makes no text longer than this. */
  longest?: number;
}

/** JSON data with its texts redacted, for a store. A text with no secret in it stays exactly as it is. */
export function withoutSecrets<T>(data: T, { keys, longest = Infinity }: Storing = {}): T {
  const clean = (value: unknown, name: string): unknown => {
    if (Array.isArray(value)) return value.map((item) => clean(item, name));
    if (typeof value === 'object' && value !== null)
      return Object.fromEntries(Object.entries(value).map(([field, item]) => [field, clean(item, field)]));
    if (typeof value !== 'string' || keys?.has(name)) return value;
    const secrets: Secret[] = [];
    const safe = redact(value, secrets);
    return secrets.length ? safe.slice(0, Math.max(longest, value.length)) : value;
  };
  return clean(data, '') as T;
}
