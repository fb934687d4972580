import { string } from '../../base/json.ts';
import { redact } from '../../base/redact.ts';
import { oneLine, plural } from '../../base/text.ts';
import type { Deliberation, Signals } from '../model.ts';
import { keywords, progressOf, type Remembered } from '../prior.ts';
import { type Metrics, signalsOf } from '../rules/metrics.ts';
import type { Advice, Observation } from '../rules/verdict.ts';
import type { Audit } from '../store/audit.ts';
import { VOICES } from '../vocabulary.ts';
import { opsLine } from '../wording.ts';
import { type Concern, concernsOf, forecastFrom, forecastText, testForecast } from './lessons.ts';
import type { Table } from './schema.ts';
import type { Sql } from './server.ts';

// What the bridge reads and writes. Every value is a bound parameter.

const MOST_EPISODES_READ = 200;
const MOST_OBSERVATIONS = 20;
const EPISODE = /^ponder (\S+) on ("(?:[^"\\]|\\.)*")(?: \[(\w+)\])?: (.*)$/s;

type Row = Record<string, string | number | boolean | Date | null | ReturnType<Sql['json']>>;

const domainOf = ({ slug }: Audit): string => `ponder:${slug}`;

/** Audits can share a slug, so a row's JSON names its own. One that names none was written for the slug. */
const isAbout = (sql: Sql, column: 'evidence' | 'source_data', { id }: Audit) =>
  sql`(coalesce(${sql(column)}::text, '') NOT LIKE ${'%ponderAudit%'} OR ${sql(column)}::text LIKE ${`%${id}%`})`;

const momentOf = ({ session }: Audit): Date => new Date(session.updatedAt);

/** The server may be shared, so it gets no secret. This also removes the NUL, which PostgreSQL cannot store. */
async function insert(sql: Sql, table: Table, row: Row): Promise<void> {
  const values = Object.entries(row).map(([name, value]) => [name, typeof value === 'string' ? redact(value) : value]);
  await sql`INSERT INTO ${sql(table)} ${sql(Object.fromEntries(values))}`;
}

function addEpisode(sql: Sql, audit: Audit, event: string, summary: string, more: Row): Promise<void> {
  return insert(sql, 'episodic_memory', {
    timestamp: momentOf(audit),
    event_type: `ponder_${event}`,
    content: `ponder ${audit.slug} on "${oneLine(audit.session.subject).replace(/["\\]/g, '\\$&')}" [${audit.id}]: ${summary}`,
    emotional_valence: 0,
    consolidation_status: 'raw',
    ...more,
  });
}

/** The latest episodes that share a word with a subject. Another program's are matched by their whole text. */
export async function readEpisodes(sql: Sql, subject: string): Promise<Remembered[]> {
  const patterns = [...keywords(subject)].map((word) => `%${word}%`);
  const rows = await sql`
    SELECT "timestamp", event_type, left(content, 4000) AS content FROM episodic_memory
    WHERE event_type LIKE ${'ponder\\_%'} AND content ILIKE ANY (${patterns}::text[])
    ORDER BY "timestamp" DESC NULLS LAST LIMIT ${MOST_EPISODES_READ}`;
  return rows.map(({ timestamp, event_type, content }) => {
    const [, slug = null, quoted, id = null, summary = string(content)] = EPISODE.exec(string(content)) ?? [];
    return {
      id,
      source: 'oca',
      slug,
      subject: quoted?.slice(1, -1).replace(/\\(.)/g, '$1') ?? null,
      status: string(event_type).slice('ponder_'.length),
      at: (timestamp instanceof Date && timestamp.toJSON()) || '',
      summary,
    };
  });
}

export async function readObservations(sql: Sql, audit: Audit): Promise<Observation[]> {
  const rows = await sql`
    SELECT observation_type, severity, left(description, 1000) AS description FROM metacognitive_observations
    WHERE target_layer = ${domainOf(audit)} AND ${isAbout(sql, 'evidence', audit)} AND intervention_applied IS NOT TRUE
    ORDER BY severity DESC NULLS LAST LIMIT ${MOST_OBSERVATIONS}`;
  return rows.map(({ observation_type, severity, description }) => ({
    type: string(observation_type),
    severity: Number(severity) || 0,
    description: string(description),
  }));
}

export const noteStart = (sql: Sql, audit: Audit): Promise<void> =>
  addEpisode(sql, audit, 'start', `started with the ${audit.session.lens} lens`, { importance_score: 0.4 });

export const noteConcern = (sql: Sql, audit: Audit, concern: Concern, signals?: Signals): Promise<void> =>
  insert(sql, 'metacognitive_observations', {
    timestamp: momentOf(audit),
    target_layer: domainOf(audit),
    observation_type: concern.type,
    description: concern.description,
    evidence: sql.json({ ponderAudit: audit.id, pass: audit.session.pass, ...signals }),
    severity: concern.severity,
    recommended_intervention: concern.remedy,
    intervention_applied: false,
  });

const expireHypotheses = (sql: Sql, audit: Audit) =>
  sql`
    UPDATE hypotheses SET status = 'expired'
    WHERE domain = ${domainOf(audit)} AND ${isAbout(sql, 'source_data', audit)} AND status = 'pending'`;

/** Tests what the last pass expected of this one, and states what this one expects of the next. */
async function noteHypotheses(sql: Sql, audit: Audit, metrics: Metrics, previous?: Signals): Promise<void> {
  const { pass, churn } = metrics;
  const claimFor = (next: number): string => `Churn goes on falling in pass ${next}.`;
  const expected = previous && forecastFrom(previous);
  if (expected && churn !== null) {
    const { confirmed, miss } = testForecast(expected.churn, churn);
    await sql`
      UPDATE hypotheses SET ${sql({
        status: confirmed ? 'confirmed' : 'refuted',
        actual_outcome: `churn ${churn}`,
        surprise_magnitude: miss,
        confidence_delta: confirmed ? 0.1 : -Math.min(1, miss),
        model_update: confirmed
          ? 'It settles as expected.'
          : `It settles ${churn > expected.churn ? 'slower' : 'faster'}.`,
        tested_at: momentOf(audit),
      })}
      WHERE domain = ${domainOf(audit)} AND ${isAbout(sql, 'source_data', audit)}
        AND status = 'pending' AND claim = ${claimFor(pass)}`;
  }
  await expireHypotheses(sql, audit);
  const forecast = forecastFrom(metrics);
  if (!forecast) return;
  await insert(sql, 'hypotheses', {
    created_at: momentOf(audit),
    domain: domainOf(audit),
    claim: claimFor(pass + 1),
    prediction: forecastText(forecast.churn),
    confidence: forecast.confidence,
    status: 'pending',
    source_data: sql.json({ ponderAudit: audit.id, pass, churn, predictedChurn: forecast.churn }),
  });
}

function noteDeliberation(sql: Sql, audit: Audit, metrics: Metrics, deliberation: Deliberation): Promise<void> {
  const speeches = VOICES.flatMap((voice) => [
    [`${voice}_argument`, deliberation[voice]?.argument ?? null],
    [`${voice}_confidence`, deliberation[voice]?.confidence ?? null],
  ]);
  const { total, byOp } = metrics.deltas;
  return insert(sql, 'deliberations', {
    started_at: new Date(audit.session.history.at(-1)?.decidedAt ?? audit.session.createdAt),
    completed_at: momentOf(audit),
    decision: `ponder ${audit.slug} pass ${metrics.pass}: revise the finding set for "${audit.session.subject}"`,
    stakes: audit.session.tally.openMust ? 'high' : 'medium',
    ...Object.fromEntries(speeches),
    resolution: `${plural(total, 'delta')}${total ? `: ${opsLine(byOp)}` : ''}`,
    resolution_method: 'ponder-pass',
  });
}

export interface JudgedPass {
  metrics: Metrics;
  advice: Advice;
  deliberation: Deliberation | null;
}

export async function notePass(sql: Sql, audit: Audit, { metrics, advice, deliberation }: JudgedPass): Promise<void> {
  const { pass, churn, surprise, predictedChurn, claim } = metrics;
  const previous = audit.session.history.at(-1)?.signals;
  await addEpisode(sql, audit, 'pass', `${progressOf(audit.session)}; advised ${advice.verdict} (${advice.reason})`, {
    prediction: claim === null ? null : `churn ${predictedChurn}: ${claim}`,
    actual_outcome: churn === null ? `pass ${pass} has no churn to score` : `churn ${churn}`,
    surprise_magnitude: surprise,
    importance_score: Math.min(1, 0.4 + (surprise ?? 0)),
  });
  await noteHypotheses(sql, audit, metrics, previous);
  if (deliberation && !deliberation.skipped) await noteDeliberation(sql, audit, metrics, deliberation);
  for (const concern of concernsOf(metrics, advice, previous))
    await noteConcern(sql, audit, concern, signalsOf(metrics));
}

/** Escalating is what the open observations asked for, so they stop counting. */
export async function noteEscalation(sql: Sql, audit: Audit): Promise<void> {
  await sql`
    UPDATE metacognitive_observations SET intervention_applied = true
    WHERE target_layer = ${domainOf(audit)} AND ${isAbout(sql, 'evidence', audit)}`;
}

export async function noteEnd(sql: Sql, audit: Audit): Promise<void> {
  const converged = audit.session.status === 'converged';
  await addEpisode(sql, audit, converged ? 'converged' : 'stopped', progressOf(audit.session), {
    actual_outcome: audit.session.outcome?.reason ?? null,
    importance_score: 0.8,
    emotional_valence: converged ? 0.5 : 0,
  });
  await expireHypotheses(sql, audit);
}

export const noteApplied = (sql: Sql, audit: Audit, planned: number): Promise<void> =>
  addEpisode(sql, audit, 'applied', `${plural(planned, 'finding')} planned; ${progressOf(audit.session)}`, {
    importance_score: 0.7,
  });
