import type { Context } from '../base/context.ts';
import { brief } from '../base/text.ts';
import { forbids } from '../guards/examples.ts';
import { carriedGuards } from '../guards/sources/carried.ts';
import { guardsFromPreferences } from '../guards/sources/preferences.ts';
import { guardsFromWrittenRules } from '../guards/sources/written.ts';
import { type GuardClaim, stageGuards } from '../guards/staging.ts';
import { withHistory } from '../history/history.ts';
import type { Session } from '../history/session.ts';
import { Survey } from '../history/window.ts';
import { checkoutOf } from '../instructions/rulebook.ts';
import { sentencesIn } from '../language/sentences.ts';
import { readMemory } from '../notes/memory.ts';
import type { Claim } from '../notes/precedents.ts';
import { type Evidence, isGuardOf, type Proposal, strongestFirst } from '../notes/proposals.ts';
import { stage } from '../notes/staging.ts';
import type { Finding, Language } from './finding.ts';
import { LESSONS } from './lessons.ts';

const OBJECTION = /^(?:(?:no+|nope|wrong|stop|wait|아니야?|아냐)[,.!:]+\s*)+/i;

const REMINDER = /^i(?:'ve| have)?(?: already)? (?:told you|said)(?: before)?(?: to)?[,:]? /i;
/** It tells the agent what to do, and means something outside its conversation. */
const INSTRUCTS =
  /^(?:please )?(?:always|never|don'?t|do not|stop \w+ing|use|run|keep|ask|we (?:use|don'?t|never|always))\b|(?:지\s?마|세요|줘|써)[.!]*$/i;
const POINTS = /\b(?:this|that|it|these|those|them|here|now|yet)\b|[이그저]거|\?/i;

function instructionIn(correction: string): string | undefined {
  const sentences = sentencesIn(correction).map(({ words }) => words.replace(OBJECTION, '').replace(REMINDER, ''));
  const found = sentences.find((one) => one.includes(' ') && INSTRUCTS.test(one) && !POINTS.test(one));
  return found && brief(found, 400);
}

/** What an agent should do next time. After a correction, that is the instruction in it, if it has one. */
function lessonOf(
  { source, category, proposal, lesson, evidence }: Finding,
  lessons: Record<string, string>,
): string | undefined {
  if (source !== 'transcript') return proposal;
  if (category !== 'correction') return lesson ?? lessons[category];
  return instructionIn(evidence.find(({ role }) => role === 'person')?.quote ?? '');
}

function claimOf(finding: Finding, sessions: Map<string, Session>, lessons: Record<string, string>): Claim[] {
  const body = lessonOf(finding, lessons);
  const lastSeen = Date.parse(finding.lastSeen);
  const occurrences = [...new Set(finding.evidence.map(({ occurrence }) => occurrence))];
  const evidence = occurrences.flatMap((occurrence): Evidence[] => {
    const quotes = finding.evidence.filter((one) => one.occurrence === occurrence);
    const best = quotes.find(({ role }) => role === 'person') ?? quotes[0];
    if (!best) return [];
    const { session, file, line, quote } = best;
    const { project, ended } = sessions.get(session) ?? {};
    // A finding has the time of its newest occurrence only.
    const time = Math.min(lastSeen, ended || lastSeen);
    return [{ session, project: project?.name ?? finding.projects[0] ?? '', file, line, time, quote }];
  });
  return body && finding.confidence === 'high'
    ? [{ kind: 'preference', source: 'homework', body, evidence, rule: finding.guard }]
    : [];
}

/** Stages the lesson of each finding that has one, and the guards that would enforce them, for `reins review`. */
export async function proposeFindings(
  context: Context,
  findings: Finding[],
  lang: Language,
): Promise<{ proposals: Proposal[]; warnings: string[] }> {
  const { sessions, here } = await withHistory(context, ({ sessions, here }) => ({ sessions, here }));
  const byId = new Map(sessions.map((session) => [session.id, session]));
  const claims = findings.flatMap((finding) => claimOf(finding, byId, LESSONS[lang]));
  const survey = new Survey(sessions);
  const outcome = await stage(context, claims, survey);
  const lessons = [...outcome.staged, ...outcome.waiting];
  const projects = [...new Set(findings.flatMap((finding) => finding.projects))];
  const written: GuardClaim[] = [];
  for (const name of projects)
    written.push(
      ...(await guardsFromWrittenRules(context, checkoutOf({ name, root: survey.rootOf(name) }, here))).claims,
    );
  const broken = new Set(findings.flatMap(({ rules }) => rules.map(({ id }) => id)));
  // What the instruction files ask for, as some do for `--no-verify`, gets no guard.
  const required = written.flatMap(({ allows = [] }) => allows);
  const guardClaims = [
    ...written.filter((claim) => broken.has(claim.written?.id ?? '')),
    ...carriedGuards(claims, outcome, survey).filter(({ rule }) => !required.some((command) => forbids(rule, command))),
    ...(claims.length ? (await guardsFromPreferences(context, outcome.store, 'homework', projects)).claims : []),
  ];
  const { proposals } = await readMemory(context);
  const guards = await stageGuards(context, guardClaims, { ...outcome.store, proposals }, sessions);
  const paired = guards.waiting.filter((guard) => guard.written || lessons.some((lesson) => isGuardOf(guard, lesson)));
  return { proposals: [...lessons, ...guards.staged, ...paired].sort(strongestFirst), warnings: outcome.warnings };
}
