import { join } from 'node:path';
import * as v from 'valibot';
import { refused } from '../../base/errors.ts';
import type { Session } from '../model.ts';
import { DECISIONS, PHASES, STATUSES } from '../vocabulary.ts';
import { readDocument } from './documents.ts';

export const SESSION_FILE = 'session.json';

const count = v.pipe(v.number(), v.integer(), v.minValue(1));
const signal = v.nullable(v.number());

export const JUDGEMENT = v.object({
  pass: count,
  verdict: v.picklist([...DECISIONS, 'blocked']),
  reason: v.string(),
  message: v.string(),
  signals: v.object({
    coverage: v.number(),
    novelty: signal,
    churn: signal,
    thrash: signal,
    surprise: signal,
    stall: v.number(),
    confidenceFloor: v.number(),
    voices: v.number(),
    deltaVoices: v.number(),
  }),
});

const FINISHED_PASS = v.object({
  ...JUDGEMENT.entries,
  decision: v.picklist(DECISIONS),
  why: v.string(),
  override: v.boolean(),
  warnings: v.array(v.string()),
  decidedAt: v.string(),
  coverageAtDecision: v.number(),
});

const SESSION: v.GenericSchema<Session> = v.object({
  version: count,
  engine: v.literal('reins'),
  slug: v.string(),
  subject: v.string(),
  lens: v.string(),
  rubric: v.object({
    name: v.string(),
    unit: v.string(),
    enumerate: v.string(),
    dimensions: v.array(v.string()),
    scale: v.record(v.string(), v.string()),
  }),
  project: v.string(),
  projectFrom: v.object({
    how: v.picklist(['explicit', 'marker', 'ponder', 'cwd']),
    marker: v.nullable(v.string()),
    cwd: v.string(),
  }),
  store: v.picklist(['project', 'home']),
  minPasses: count,
  maxPasses: count,
  strictEvidence: v.boolean(),
  follows: v.nullable(v.string()),
  status: v.picklist(STATUSES),
  outcome: v.nullable(
    v.object({
      status: v.picklist(['converged', 'stopped', 'aborted']),
      reason: v.string(),
      why: v.string(),
      at: v.string(),
    }),
  ),
  pass: v.pipe(count, v.maxValue(10_000)),
  phase: v.picklist(PHASES),
  tally: v.object({
    enumerated: v.number(),
    graded: v.number(),
    coverage: v.number(),
    open: v.number(),
    openMust: v.number(),
  }),
  history: v.array(FINISHED_PASS),
  createdAt: v.string(),
  updatedAt: v.string(),
});

export function readSession(folder: string): Session {
  const path = join(folder, SESSION_FILE);
  const document = readDocument(path);
  const unreadable = (cause: string) => refused('unreadable_session', `${path} ${cause}. It is left as it is.`);
  if (!document) throw unreadable('is not a JSON object');
  if (document.engine !== 'reins') throw unreadable('was written by another Ponder engine, so finish it with that one');
  const { issues } = v.safeParse(SESSION, document, { abortEarly: true });
  if (issues) throw unreadable(`has no valid "${v.getDotPath(issues[0])}"`);
  return document as unknown as Session;
}
