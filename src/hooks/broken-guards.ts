import { basename } from 'node:path';
import type { Context } from '../base/context.ts';
import { tilde } from '../base/locations.ts';
import { redact } from '../base/redact.ts';
import { brief, plural } from '../base/text.ts';
import { projectAt } from '../git/project.ts';
import { loadGuards } from '../guards/load.ts';

const SHOWN = 3;
const PLAIN_NAME = /^[\w.-]{1,80}$/;
const ADVICE = 'Run "reins doctor" for what to correct.';

export interface Notice {
  person: string;
  /** Not every client shows a hook's message. Notes may have come with a clone, so this has none of their text. */
  agent: string;
}

/** Tells of the notes whose guards cannot load in these folders. Null if there are none. */
export function brokenGuardsNotice(roots: Context[]): Notice | null {
  const faults = new Map(
    roots.flatMap((context) =>
      loadGuards(context, projectAt(context.cwd, context.env), context.now()).problems.map(
        ({ path, fault }): [string, string] => [tilde(path, context.home), fault],
      ),
    ),
  );
  if (!faults.size) return null;
  const heading = `reins is not enforcing ${plural(faults.size, 'guard')} that it cannot load`;
  const shown = [...faults].slice(0, SHOWN);
  const names = shown.map(([path]) => basename(path)).filter((name) => PLAIN_NAME.test(name));
  const lines = shown.map(([path, fault]) => brief(`- ${path}: ${redact(fault)}.`, 500));
  return {
    person: [`${heading}:`, ...lines, ADVICE].join('\n'),
    agent: `Tell the user in your next reply: ${heading}${names.length ? ` (${names.join(', ')})` : ''}. ${ADVICE}`,
  };
}
