import type { Context } from '../../base/context.ts';
import type { SessionEvent } from '../../clients/events.ts';
import type { Project } from '../../git/project.ts';
import { uncheckedRules } from '../../guards/written/unchecked.ts';
import { eventsOf } from '../../history/events.ts';
import type { Session } from '../../history/session.ts';
import { checkoutOf, citationsIn, readRules } from '../../instructions/rulebook.ts';
import { noteRules } from '../broken-rules.ts';
import { findingLog, type StoredFinding } from '../finding-log.ts';
import type { SessionRecord } from './verify.ts';

const REVIEW_COMMAND = /^\s*(?:cd \S+ && )?(?:npx )?reins homework\b/;
const FINDINGS = /\\?"evidence\\?"\s*:\s*\[\s*\{\s*\\?"(?:line|quote)\\?"/;

/**
 * An agent that reviews its own session adds to the transcript as it goes. If those calls counted, a refused quote
 * would be true the second time, at the line where it was first handed in.
 */
const isReviewing = (event: SessionEvent): boolean =>
  event.kind === 'tool' && (REVIEW_COMMAND.test(event.text) || FINDINGS.test(event.text + (event.added ?? '')));

/** Without a session there is nothing to quote, so only recall can pass. */
export async function recordOf(context: Context, session: Session | undefined, here: Project): Promise<SessionRecord> {
  const project = checkoutOf(session?.project ?? here, here);
  const book = await readRules(project.root, context);
  const directives = new Set(uncheckedRules(book, []).map(({ id }) => id));
  const rules = citationsIn(book).filter(({ id }) => directives.has(id));
  const notes = noteRules(context, project).filter(({ id }) => !rules.some((rule) => rule.id === id));
  return {
    session: session?.id ?? null,
    project: project.name,
    time: session?.ended ?? context.now(),
    events: session ? await eventsOf(session, (event) => !isReviewing(event)) : [],
    rules: [...notes, ...rules],
    warnings: book.warnings,
  };
}

export async function keepFindings(context: Context, findings: StoredFinding[]): Promise<void> {
  const log = findingLog(context);
  await log.locked(() => {
    const known = new Map(
      log.read().entries.map((entry) => [entry.id, JSON.stringify({ ...entry, v: undefined, time: undefined })]),
    );
    const fresh = findings.filter(
      (finding) => known.get(finding.id) !== JSON.stringify({ ...finding, time: undefined }),
    );
    if (fresh.length) log.append(fresh);
  });
}
