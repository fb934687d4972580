import { footprintOperations } from '../footprint/index.ts';
import { main } from './main.ts';

/** The short way to `reins refresh`, without the other features' declarations. */
export const runRefresh = (args: string[]): Promise<void> =>
  main([{ title: '', operations: footprintOperations }], args);
