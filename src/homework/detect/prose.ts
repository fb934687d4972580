import { sentenceAt } from '../../history/success/sentences.ts';

export const sentenceAround = (text: string, at: number): string => text.slice(...sentenceAt(text, at)).trim();
