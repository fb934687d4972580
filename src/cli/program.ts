import { main } from './main.ts';
import { GROUPS } from './table.ts';
import { withGroupWords } from './words.ts';

export const runProgram = (args: string[]): Promise<void> => main(withGroupWords(GROUPS), args);
