/** The module loads at first use, since most runs of a hook hash nothing. */
export const sha256 = (text: string): string => process.getBuiltinModule('node:crypto').hash('sha256', text);

/** A short, stable name for some content. */
export const shortHash = (text: string, digits = 8): string => sha256(text).slice(0, digits);
