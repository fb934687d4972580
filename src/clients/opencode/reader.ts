import { basename } from 'node:path';
import { fields, items } from '../../base/json.ts';
import type { Reader } from '../client.ts';
import { Conversation } from './conversation.ts';
import { readStoredSession, type StoredSession } from './stores.ts';
import { version1Reader } from './version-1.ts';
import { version2Reader } from './version-2.ts';

/** Version 1's `opencode run` denies the model its question tool. */
const deniesQuestions = (permissions: unknown): boolean =>
  items(permissions)
    .map(fields)
    .some(({ permission, action }) => permission === 'question' && action === 'deny');

function readMessages({ version, messages }: StoredSession, conversation: Conversation): void {
  const { recorder } = conversation;
  const read = (version === 1 ? version1Reader : version2Reader)(conversation);
  let undoneFrom = 0;
  for (const message of messages) {
    if (message.isUndone) undoneFrom = recorder.line + 1;
    read(message);
  }
  if (undoneFrom) recorder.rewind(undoneFrom);
}

export const readOpenCode: Reader = (source, recorder) => {
  const { header } = recorder;
  header.id = source.member || basename(source.file);
  readStoredSession(source, (session) => {
    const { directory, parent, created, permissions } = session;
    recorder.understood = true;
    header.cwd = directory || null;
    header.created = created;
    header.parent = parent || null;
    if (parent) header.mode = 'subagent';
    const conversation = new Conversation(recorder);
    conversation.headless = deniesQuestions(permissions);
    readMessages(session, conversation);
    if (!parent && conversation.headless) header.mode = 'headless';
  });
};
