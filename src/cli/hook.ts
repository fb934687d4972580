import { respond } from '../hooks/respond.ts';
import { answerHook } from './answer-hook.ts';

export const runHook = (args: string[]): Promise<void> => answerHook(args, respond);
