import { join } from 'node:path';
import { fields, string, tryParse } from '../../base/json.ts';
import { folderFrom } from '../../base/locations.ts';
import type { Dialect } from '../dialect.ts';

export const dialect: Dialect = {
  events: { sessionStart: 'start', userPromptSubmitted: 'prompt', preToolUse: 'before-tool', sessionEnd: 'end' },
  compactionMark: '"type":"session.compaction_complete"',
  read({ sessionId, cwd, toolArgs }, place) {
    const session = string(sessionId);
    const sessions = join(folderFrom(place, 'COPILOT_HOME', '.copilot'), 'session-state');
    return {
      session,
      cwd: string(cwd),
      transcript: /^[\w-]+$/.test(session) ? join(sessions, session, 'events.jsonl') : '',
      // Earlier releases send the arguments as JSON text.
      command: string(fields(typeof toolArgs === 'string' ? tryParse(toolArgs) : toolArgs).command),
    };
  },
  context: (_, additionalContext) => ({ additionalContext }),
  ask: (permissionDecisionReason) => ({ permissionDecision: 'ask', permissionDecisionReason }),
};
