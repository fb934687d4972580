import type { Context } from '../../base/context.ts';
import { brief } from '../../base/text.ts';
import type { Project } from '../../git/project.ts';
import { type Rulebook, readRules, type WrittenRule } from '../../instructions/rulebook.ts';
import { readable } from '../../language/sentences.ts';
import { withMemory } from '../../notes/memory.ts';
import { isLive, type Note, notesFor } from '../../notes/notes.ts';
import type { Proposal } from '../../notes/proposals.ts';
import { checkId, type Rule } from '../../rules/rule.ts';
import { type GuardClaim, ruleOf } from '../staging.ts';
import { compileRulebook } from '../written/compile.ts';

/** A line that has this share of another's words is that line, reworded. */
const ALIKE = 0.5;

/** A guard in force whose line has changed or gone, and for which code has no new rule. */
export interface Outdated {
  note: Note;
  why: string;
}

export function writtenClaim(rule: Rule, line: WrittenRule, { name, root }: Project, body = line.text): GuardClaim {
  const { file, id, source } = line;
  const scope = source.personal ? { project: null, root: null } : { project: name, root };
  return {
    rule,
    body: readable(body),
    source: 'dream',
    ...scope,
    written: { file, line: line.line, id },
    evidence: [],
    prevalence: { k: 0, n: 0 },
  };
}

const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));

function likeness(a: string, b: string): number {
  const [one, other] = [wordsOf(a), wordsOf(b)];
  return [...one].filter((word) => other.has(word)).length / Math.max(one.size, other.size, 1);
}

function rewording({ fields, body }: Note, { rules }: Rulebook): WrittenRule | undefined {
  const [nearest] = rules
    .filter(({ file }) => file === fields.written)
    .map((line) => ({ line, score: likeness(line.text, body) }))
    .sort((a, b) => b.score - a.score);
  return nearest && nearest.score >= ALIKE ? nearest.line : undefined;
}

/** The guards that a project's written rules amount to. One whose line has changed takes the place of the old guard. */
export async function guardsFromWrittenRules(
  context: Context,
  project: Project,
): Promise<{ claims: GuardClaim[]; outdated: Outdated[]; book: Rulebook }> {
  const book = await readRules(project.root, context);
  const claims = compileRulebook(book, project.root ?? '').map(({ rule, line, words, allows }) => ({
    ...writtenClaim(rule, line, project, words),
    allows,
  }));
  // A file that cannot be read has not lost its rules.
  if (book.warnings.length || !project.root) return { claims, outdated: [], book };
  const stands = (id: string | undefined, rule: Rule | undefined): boolean =>
    book.rules.some((line) => line.id === id) || claims.some((claim) => rule && checkId(claim.rule) === checkId(rule));

  const notes = notesFor(context, project).filter((note) => note.fields.written && isLive(note, context.now()));
  const outdated = notes
    .filter((note) => !stands(note.fields['written-id'], ruleOf(note)))
    .flatMap((note): Outdated | [] => {
      const line = rewording(note, book);
      const isFree = ({ rule, replaces }: GuardClaim): boolean =>
        !replaces && !notes.some((one) => checkId(ruleOf(one) ?? rule) === checkId(rule));
      const successor =
        line &&
        claims.find(
          (claim) => claim.written?.id === line.id && claim.rule.kind === ruleOf(note)?.kind && isFree(claim),
        );
      if (successor) successor.replaces = note;
      if (successor) return [];
      const fate = line ? `now reads "${brief(line.text, 200)}"` : 'is gone';
      return { note, why: `The line of ${note.fields.written} that this guard enforces ${fate}` };
    });

  await withdraw(context, project, ({ written, rule }) => written !== undefined && !stands(written.id, rule));
  return { claims, outdated, book };
}

async function withdraw(context: Context, { name }: Project, isStale: (proposal: Proposal) => boolean): Promise<void> {
  await withMemory(context, (memory) => {
    const stale = memory.proposals.filter(
      (one) => one.status === 'pending' && (one.project ?? name) === name && isStale(one),
    );
    memory.record(stale.map((one): Proposal => ({ ...one, status: 'withdrawn' })));
  });
}
