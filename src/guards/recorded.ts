import { posix } from 'node:path';
import type { ToolEvent } from '../clients/events.ts';
import type { Attempt } from '../rules/attempt.ts';

/** What a tool call in a transcript attempted. A patch to several files has its added lines counted for each. */
export function attemptsOfEvent(event: Pick<ToolEvent, 'action' | 'text' | 'cwd' | 'paths' | 'added'>): Attempt[] {
  const { action, text, cwd = '', paths = [], added = '' } = event;
  if (action === 'shell') return [{ kind: 'command', command: text, cwd }];
  if (action !== 'edit') return [];
  return paths.map((path) => ({ kind: 'edit', path: path.startsWith('/') ? path : posix.join(cwd, path), added }));
}
