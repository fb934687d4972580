import { posix } from 'node:path';
import type { ToolEvent } from '../../clients/events.ts';
import type { Attempt } from './attempt.ts';
import { addedBy } from './patches.ts';

/** What a tool call in a transcript attempted. A patch to several files has its added lines counted for each. */
export function attemptsOfEvent(event: Pick<ToolEvent, 'action' | 'text' | 'cwd' | 'paths' | 'added'>): Attempt[] {
  const { action, text, cwd = '', paths = [], added = '' } = event;
  if (action === 'shell') return [{ kind: 'command', command: text, cwd }];
  if (action !== 'edit') return [];
  return paths.map((path) => ({ kind: 'edit', path: path.startsWith('/') ? path : posix.join(cwd, path), added }));
}

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Git puts an unusual name in quotes, with its bytes in octal. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  const bytes = Buffer.from(name.slice(1, -1))
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length > 1 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}

/** What the output of `git diff --src-prefix=a/ --dst-prefix=b/` changed. A rename is a deletion and an edit. */
export function attemptsOfDiff(diff: string): Attempt[] {
  return diff
    .split(/(?:^|\n)diff --git /)
    .slice(1)
    .flatMap((section): Attempt[] => {
      const lines = section.split('\n');
      const hunks = lines.findIndex((line) => line.startsWith('@@'));
      const [names = '', ...header] = hunks < 0 ? lines : lines.slice(0, hunks);
      const field = (name: string): string | undefined =>
        header.find((line) => line.startsWith(name))?.slice(name.length);
      const [from, to] = [field('rename from '), field('rename to ') ?? field('copy to ')];
      // Otherwise the two names are the same, so the second starts in the middle.
      const path = to ? unquoted(to) : unquoted(names.slice((names.length + 1) / 2)).slice(2);
      if (field('deleted file mode')) return [{ kind: 'delete', path }];
      const edit: Attempt = { kind: 'edit', path, added: hunks < 0 ? '' : addedBy(lines.slice(hunks)) };
      return from ? [{ kind: 'delete', path: unquoted(from) }, edit] : [edit];
    });
}
