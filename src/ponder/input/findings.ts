import { type Fields, isFields } from '../../base/json.ts';
import { plain, plural } from '../../base/text.ts';
import { checkEvidence } from '../evidence/check.ts';
import { Sources } from '../evidence/sources.ts';
import type { Change, EvidenceCheck, FindingFields, FindingPatch, Revision } from '../model.ts';
import { requiringQuote, type State } from '../rules/state.ts';
import { FINDING, FINDING_PATCH, type FieldSchemas, oneOf, patchProblems, problemsOf } from '../schemas.ts';
import type { Audit } from '../store/audit.ts';
import { some } from '../wording.ts';
import type { Complain, Intake } from './intake.ts';

const FINDING_FIELDS = [...Object.keys(FINDING), 'why'];

const asList = (evidence: unknown): unknown => (typeof evidence === 'string' ? [evidence] : evidence);

function withPlainQuote(finding: FindingPatch): FindingPatch {
  finding.quote &&= plain(finding.quote);
  return finding;
}

/** Turns findings and patches as they were sent into changes, with their evidence checked. */
export class FindingTaker {
  readonly sources: Sources;
  readonly #state: State;
  readonly #intake: Intake;
  readonly #strict: boolean;
  readonly #whole: FieldSchemas;
  readonly #patch: FieldSchemas;

  constructor({ project, session }: Audit, state: State, intake: Intake) {
    const dimension = oneOf(session.rubric.dimensions);
    this.sources = new Sources(project);
    this.#state = state;
    this.#intake = intake;
    this.#strict = session.strictEvidence;
    this.#whole = { ...FINDING, dimension };
    this.#patch = { ...FINDING_PATCH, dimension };
  }

  add(given: Fields, complain: Complain): Change | null {
    this.#intake.ignoreOthers(given, FINDING_FIELDS);
    const offered = {
      unit: given.unit,
      title: given.title,
      detail: given.detail ?? '',
      dimension: given.dimension,
      score: given.score,
      severity: given.severity,
      confidence: given.confidence,
      effort: given.effort ?? null,
      evidence: asList(given.evidence ?? []),
      quote: given.quote === '' ? null : (given.quote ?? null),
      recommendation: given.recommendation ?? '',
    };
    const problems = problemsOf(offered, this.#whole);
    complain(problems);
    if (problems.length) {
      if (typeof given.unit === 'string') complain(this.#state.cannotGrade(given.unit) ?? []);
      return null;
    }
    const finding = offered as FindingFields;
    const evidenceCheck = this.#check(finding, complain);
    withPlainQuote(finding);
    return { op: 'add', target: this.#state.nextId, finding, evidenceCheck };
  }

  revise(op: 'edit' | 'change', target: string, given: unknown, complain: Complain): Change | null {
    const offered = isFields(given) && 'evidence' in given ? { ...given, evidence: asList(given.evidence) } : given;
    const problems = patchProblems(offered, this.#patch, 'finding');
    complain(problems);
    if (problems.length) return null;
    const set = { ...(offered as FindingPatch) };
    const finding = this.#state.findings.get(target);
    if (!finding || (set.evidence === undefined && set.quote === undefined))
      return { op, target, set: withPlainQuote(set) };
    const evidenceCheck = this.#check({ ...finding, ...set }, complain);
    withPlainQuote(set);
    return { op, target, set, evidenceCheck };
  }

  #check({ evidence, quote }: FindingFields, complain: Complain): EvidenceCheck {
    // What is stored of a quote has no terminal escapes, and must still say something.
    if (quote !== null && !plain(quote).trim()) complain('"quote" holds only control characters.');
    const check = checkEvidence(evidence, quote, this.sources);
    if (this.#strict && !check.verified)
      complain(`--strict-evidence refuses unverified evidence: ${check.problems.join('; ')}.`);
    return requiringQuote(check, quote);
  }
}

/** The findings whose evidence a batch checked and could not verify, and what to say of them. */
export function unverifiedIn(revisions: Revision[], state: State): { unverified: string[]; warnings: string[] } {
  const checked = new Set(revisions.flatMap((revision) => ('evidenceCheck' in revision ? revision.target : [])));
  const unverified = [...checked].filter((id) => !state.findings.get(id)?.evidenceCheck.verified);
  const warning = `${plural(unverified.length, 'finding')} accepted with unverified evidence: ${some(unverified)}. "reins ponder status" says why.`;
  return { unverified, warnings: unverified.length ? [warning] : [] };
}
