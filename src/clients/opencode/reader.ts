import { basename } from 'node:path';
import { fields, items } from '../../base/json.ts';
import type { Reader } from '../client.ts';
import { Conversation } from './conversation.ts';
import { readStoredSession } from './stores.ts';
import { readVersion1 } from './version-1.ts';
import { readVersion2 } from './version-2.ts';

/** Version 1's `opencode run` denies the model its question tool. */
const deniesQuestions = (permissions: unknown): boolean =>
  items(permissions)
    .map(fields)
    .some(({ permission, action }) => permission === 'question' && action === 'deny');

export const readOpenCode: Reader = (source, recorder) => {
  const { header } = recorder;
  header.id = source.member || basename(source.file);
  readStoredSession(source, ({ version, directory, parent, created, permissions, messages }) => {
    recorder.understood = true;
    header.cwd = directory || null;
    header.created = created;
    header.parent = parent || null;
    if (parent) header.mode = 'subagent';
    const conversation = new Conversation(recorder);
    conversation.headless = deniesQuestions(permissions);
    (version === 1 ? readVersion1 : readVersion2)(messages, conversation);
    if (!parent && conversation.headless) header.mode = 'headless';
  });
};
