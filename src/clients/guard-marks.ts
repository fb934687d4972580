// Some clients store a guard's words as the person's, or as a tool's own failure. These tell them apart.

/** Opens the reason for a refused call. */
export const REFUSAL = 'Blocked by reins guard';

/** Opens the question about a call, which is the reason for refusing it where nobody can answer. */
export const QUESTION = 'Held by reins guard';

/** Whether a prompt is a guard's objection to the end of a turn. */
export const isObjection = (text: string): boolean => /^reins guard G-[0-9a-f]{8} objects:/.test(text);
