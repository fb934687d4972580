import { fields, tryParse } from '../base/json.ts';

// What programs send to an agent in the person's role, in whichever client.

/** `Stop hook feedback:`, `PostToolUse:Edit hook blocking error`. */
const HOOK_REPORT = /^[A-Z]\w+(?::\S+)? hook (?:feedback|success|(?:blocking )?error|additional context)\b/;
/** Another agent's message, or a task's end, after at most a line of introduction. */
const RELAYED = /^(?:.*:\s*\n)?<(?:teammate|agent|cross-session)-message\b|^(?:.*\n+)?<task-notification>/;
/** An object with all the keys of one of these is about a background task or a teammate. */
const RECORD_KEYS = [['task_id'], ['tool_use_id'], ['taskId', 'type'], ['type', 'from', 'timestamp']];
const LONGEST_RECORD = 20_000;

/** A person pastes JSON too, so being JSON is not enough. */
function isTaskRecord(text: string): boolean {
  if (!text.startsWith('{') || !text.endsWith('}') || text.length > LONGEST_RECORD) return false;
  const record = fields(tryParse(text));
  return RECORD_KEYS.some((keys) => keys.every((key) => key in record));
}

export const isNotice = (text: string): boolean => HOOK_REPORT.test(text) || RELAYED.test(text) || isTaskRecord(text);
