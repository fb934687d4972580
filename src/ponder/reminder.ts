import type { Context } from '../base/context.ts';

export const reminder = (_context: Context): string => '';
