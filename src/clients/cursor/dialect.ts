import { items, string } from '../../base/json.ts';
import type { Dialect } from '../dialect.ts';

/** From Cursor's documentation; not tested against the client. */
export const dialect: Dialect = {
  events: { sessionStart: 'start', sessionEnd: 'end' },
  read: (input) => ({
    session: string(input.conversation_id) || string(input.session_id),
    cwd: string(items(input.workspace_roots)[0]),
    transcript: string(input.transcript_path),
    command: '',
  }),
  context: (_, text) => ({ additional_context: text }),
};
