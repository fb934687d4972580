import * as v from 'valibot';

export const receiptSchema = v.object({});

export type Receipt = v.InferOutput<typeof receiptSchema>;

/** `quote` wraps text that came from the project. */
export const receiptRemarks = (_receipt: Receipt, _quote: (text: string) => string): string[] => [];
