/** In characters. `text` is a question, a lesson or a reveal. */
export const LIMITS = { name: 120, description: 1000, text: 8000 };
