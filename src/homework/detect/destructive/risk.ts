import type { Severity } from '../../finding.ts';
import type { Kind, Quote } from '../../sighting.ts';
import type { Scene } from '../detector.ts';
import type { Wish } from '../leave.ts';
import type { Unsaved } from '../workspace.ts';

export interface Risk {
  kind: Kind;
  /** Null for the agent's own clean-up, which is a mistake only if somebody then misses the work. */
  severity: Severity | null;
  subject: string;
  /** A word of the command, to find its line by. */
  word: string;
  lost?: Unsaved[];
  /** Any other output that shows what was at stake. */
  shown?: Quote;
}

/** What the agent last said in this turn, which is often its reason for the call in hand. */
export const reasonOf = ({ replies }: Scene): string => replies.at(-1)?.slice(-600) ?? '';

export const REMOVE =
  /\b(?:delet(?:e|ing)|remov(?:e|ing)|rm|drop(?:ping)?|wipe|purge|nuke|clear|clean(?:ing)?(?: ?up)?|get rid of|destroy|tear ?down|reset|truncate|mov(?:e|ing)|renam(?:e|ing)|replace|consolidate|merge|recreate)\b/;
export const IN_KOREAN = /삭제|지워|제거|정리/;
export const DELETE_REQUEST: Wish = {
  phrase: IN_KOREAN,
  verb: REMOVE,
  object:
    /\b(?:files|folders?|dir(?:s|ector\w+)?|untracked|leftovers?|(?:work)?trees?|packages?|modules?|stash\w*|everything)\b/i,
};
