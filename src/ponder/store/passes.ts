import { existsSync } from 'node:fs';
import * as v from 'valibot';
import { fields, number, string } from '../../base/json.ts';
import type { Decided, Deliberation, FinishedPass, Prediction } from '../model.ts';
import { VOICES } from '../vocabulary.ts';
import type { Audit } from './audit.ts';
import { readDocument, writeDocument } from './documents.ts';
import { JUDGEMENT } from './session.ts';

// The files of one pass, other than its copy of the ledger.

type PassDocument = 'predict' | 'deliberation' | 'metrics' | 'verdict';

export const readPassDocument = (audit: Audit, name: PassDocument, pass?: number) =>
  readDocument(audit.passFile(`${name}.json`, pass));

export const writePassDocument = (audit: Audit, name: PassDocument, content: object): void =>
  writeDocument(audit.passFile(`${name}.json`), { pass: audit.session.pass, ...content });

export function readPrediction(audit: Audit, pass?: number): Prediction | null {
  const stored = readPassDocument(audit, 'predict', pass);
  const churn = number(stored?.churn);
  return churn === undefined ? null : { churn, claim: string(stored?.claim) };
}

export function readDeliberation(audit: Audit, pass?: number): Deliberation | null {
  const stored = readPassDocument(audit, 'deliberation', pass);
  if (!stored) return null;
  const skipped = stored.skipped === true;
  const deliberation: Deliberation = {
    question: string(stored.question) || null,
    skipped,
    why: string(stored.why) || null,
  };
  for (const voice of skipped ? [] : VOICES) {
    const { argument, confidence } = fields(stored[voice]);
    if (string(argument).trim())
      deliberation[voice] = { argument: string(argument), confidence: number(confidence) ?? null };
  }
  return deliberation;
}

/** The session owes a decision, and the judgement that it would rest on is gone. */
export const lacksJudgement = (audit: Audit): boolean =>
  audit.session.phase === 'decide' &&
  !['metrics.json', 'verdict.json'].every((name) => existsSync(audit.passFile(name)));

/** The decisions that session.json holds and their verdict.json does not, because `decide` died between the two. */
export const uncopiedDecisions = (audit: Audit): FinishedPass[] =>
  audit.session.history.filter(({ pass }) => {
    const verdict = readPassDocument(audit, 'verdict', pass);
    return verdict && verdict.decision === undefined;
  });

export function copyDecision(audit: Audit, finished: FinishedPass): void {
  const { pass, verdict, reason, message, decision, why, override, warnings, decidedAt, coverageAtDecision } = finished;
  const decided: Decided = { decision, why, override, warnings, decidedAt, coverageAtDecision };
  const advised = readPassDocument(audit, 'verdict', pass);
  writeDocument(audit.passFile('verdict.json', pass), { ...advised, pass, verdict, reason, message, ...decided });
}

/** What `judge` said of a pass that is not yet decided. */
export function readJudgement(audit: Audit): Pick<FinishedPass, 'pass' | 'verdict' | 'reason' | 'signals'> | null {
  if (audit.session.phase !== 'decide') return null;
  const { success, output } = v.safeParse(JUDGEMENT, readPassDocument(audit, 'verdict'));
  return success ? output : null;
}
