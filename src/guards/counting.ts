import { join } from 'node:path';
import { appendLines } from '../base/files.ts';
import { dataHome, type Place } from '../base/locations.ts';
import type { KindName } from '../rules/rule.ts';

export const BLOCK_FORMAT = 1;

/** One time that a guard stopped or warned an agent. It holds no command and no text. */
export interface Block {
  /** Milliseconds since 1970. */
  time: number;
  /** The guard's id. */
  guard: string;
  kind: KindName;
  project: string;
  client: string;
  /** The client's own id. */
  session: string;
  /** Absent for a guard that denies. `allow`: the person had let this call through. */
  action?: 'ask' | 'warn' | 'allow';
  /** For an objection to the end of a turn: the place in the transcript of the prompt that began the turn. */
  turn?: number;
}

export const blocksPath = (place: Place): string => join(dataHome(place), 'blocks.jsonl');

/** The agent is waiting, so this takes no lock and does not wait for the disk. The system appends one write whole. */
export function countBlocks(place: Place, blocks: Block[]): void {
  const lines = blocks.map((block) => JSON.stringify({ v: BLOCK_FORMAT, ...block }));
  appendLines(blocksPath(place), lines, { hurried: true });
}
