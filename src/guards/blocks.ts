import { AppendLog } from '../base/append-log.ts';
import { fields } from '../base/json.ts';
import type { Place } from '../base/locations.ts';
import { BLOCK_FORMAT, type Block, blocksPath } from './counting.ts';

function isBlock(value: unknown): value is Block {
  const { time, guard, project, client, session } = fields(value);
  return typeof time === 'number' && [guard, project, client, session].every((text) => typeof text === 'string');
}

export const blockLog = (place: Place): AppendLog<Block> => new AppendLog(blocksPath(place), BLOCK_FORMAT, isBlock);

/** The times that guards acted, without the calls that the person let through. */
export function readBlocks(place: Place): { entries: Block[]; warnings: string[] } {
  const { entries, warnings } = blockLog(place).read();
  return { entries: entries.filter(({ action }) => action !== 'allow'), warnings };
}
