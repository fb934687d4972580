import { sentenceAt } from '../../records/success/sentences.ts';

export const sentenceAround = (text: string, at: number): string => text.slice(...sentenceAt(text, at)).trim();
