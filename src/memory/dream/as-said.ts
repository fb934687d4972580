import type { Context } from '../../base/context.ts';
import { brief, plural } from '../../base/text.ts';
import { KEPT, safeText } from '../../clients/tool-events.ts';
import { projectAt } from '../../git/project.ts';
import { forgottenLog } from '../../history/forgotten.ts';
import { Survey } from '../../history/window.ts';
import { readMemory } from '../../notes/memory.ts';
import { type Claim, isAbout } from '../../notes/precedents.ts';
import { isGuardOf, type Proposal } from '../../notes/proposals.ts';
import { stage } from '../../notes/staging.ts';
import { preferencesIn } from '../detect/preferences.ts';
import { dreamGuards, isWrittenDown, readWritten } from './guards.ts';

// What `dream` would make of one prompt, without reading any history: a hook has no time for that.

export interface Prompt {
  words: string;
  session: string;
  /** The transcript, which does not hold the prompt yet. Empty if the client names none. */
  file: string;
}

function noticeOf(notes: Proposal[], guards: Proposal[]): string | null {
  const [first] = notes;
  if (!first) return null;
  const count = guards.filter((guard) => notes.some((note) => isGuardOf(guard, note))).length;
  const what = notes.length > 1 ? plural(notes.length, 'rule') : `“${brief(first.body, 80)}”`;
  const withGuards = count ? ` with ${count > 1 ? plural(count, 'guard') : 'a guard'}` : '';
  return `reins staged ${what}${withGuards}. Run "reins review" to accept or reject ${notes.length > 1 ? 'them' : 'it'}.`;
}

/** Stages the prompt's new rules with their guards, and gives one line that says so. Null if none is new. */
export async function stageAsSaid(context: Context, { words, session, file }: Prompt): Promise<string | null> {
  const { entries: forgotten } = forgottenLog(context).read();
  if (forgotten.some((one) => one.session === session)) return null;
  const project = projectAt(context.cwd, context.env);
  const place = { session, project: project.name, file, line: 0, time: context.now() };
  const said = preferencesIn(safeText(words, KEPT.message))
    .filter(({ tentative }) => !tentative)
    .map(
      ({ instruction, quote }): Claim => ({
        kind: 'preference',
        source: 'dream',
        body: instruction,
        root: project.root,
        evidence: [{ ...place, quote }],
      }),
    );

  // Staging these again would replace their counts with those of a survey of no sessions.
  const waiting = (await readMemory(context)).proposals.filter(
    (one) =>
      one.status === 'pending' && one.kind === 'preference' && (one.project === null || one.project === project.name),
  );
  const written = await readWritten(context, [project]);
  const claims = said.filter((claim) => !waiting.some((one) => isAbout(claim, one)) && !isWrittenDown(claim, written));
  if (!claims.length) return null;

  const outcome = await stage(context, claims, new Survey([]));
  if (!outcome.staged.length) return null;
  const scope = { project: project.name, sessions: null };
  return noticeOf(outcome.staged, await dreamGuards(context, outcome, scope, { claims: [], outdated: [] }));
}
