/** Readers of other programs' JSON, where any value may be missing or of another type. */
export type Fields = Readonly<Record<string, unknown>>;

const NO_FIELDS: Fields = Object.freeze({});
const NO_ITEMS: readonly unknown[] = Object.freeze([]);

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const fields = (value: unknown): Fields => (isFields(value) ? value : NO_FIELDS);

export const items = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : NO_ITEMS);

export const string = (value: unknown): string => (typeof value === 'string' ? value : '');

export const number = (value: unknown): number | undefined => (typeof value === 'number' ? value : undefined);

/** Undefined if the text is not JSON. */
export function tryParse(text: string | null): unknown {
  try {
    return text ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
