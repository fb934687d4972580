/** The module loads at first use, since most runs of a hook hash nothing. */
export const sha256 = (text: string): string => process.getBuiltinModule('node:crypto').hash('sha256', text);

/** A short, stable name for some content. */
export const shortHash = (text: string, digits = 8): string => sha256(text).slice(0, digits);

/** FNV-1a, because a hook cannot afford to load crypto. */
export function fingerprint(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, '0');
}
