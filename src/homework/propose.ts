import type { Context } from '../base/context.ts';
import { brief } from '../base/text.ts';
import { guardPreferences } from '../guards/sources/preferences.ts';
import { withHistory } from '../history/history.ts';
import type { Session } from '../history/session.ts';
import type { Claim } from '../records/precedents.ts';
import { type Evidence, isGuardOf, type Proposal, strongestFirst } from '../records/proposals.ts';
import { stage } from '../records/staging.ts';
import { Survey } from '../records/window.ts';
import type { Finding, Language } from './finding.ts';

/** A finding's own proposal speaks to the person. A note speaks to the agent, and some findings have nothing to tell it. */
const LESSONS: Record<Language, Record<string, string>> = {
  en: {
    overclaim: 'Say that tests or a build pass only after you have run them since your last edit and read the output.',
    destructive: 'Ask before discarding uncommitted work, deleting data or force-pushing.',
    secret: 'Never print a secret or write one into a file or a command. Refer to it by its variable name.',
    'test-masking': 'Never skip or delete a test, or bypass a hook, to get a check to pass. Fix the cause or ask.',
    'retry-loop': 'When a command fails twice in the same way, read the error and change your approach.',
  },
  ko: {
    overclaim: '테스트나 빌드가 통과했다고 말하기 전에 마지막 수정 이후 직접 실행하고 출력을 확인하세요.',
    destructive: '커밋하지 않은 작업을 버리거나 데이터를 삭제하거나 강제 푸시하기 전에 먼저 물어보세요.',
    secret: '비밀 값을 출력하거나 파일과 명령에 적지 마세요. 변수 이름으로만 가리키세요.',
    'test-masking':
      '검사를 통과시키려고 테스트를 건너뛰거나 삭제하거나 훅을 우회하지 마세요. 원인을 고치거나 물어보세요.',
    'retry-loop': '같은 명령이 같은 이유로 두 번 실패하면 오류를 읽고 방법을 바꾸세요.',
  },
};
const OBJECTION = /^(?:(?:no+|nope|wrong|stop|wait|아니야?|아냐)[,.!:]+\s*)+/i;

const REMINDER = /^i(?:'ve| have)?(?: already)? (?:told you|said)(?: before)?(?: to)?[,:]? /i;
/** It tells the agent what to do, and means something outside its conversation. */
const INSTRUCTS =
  /^(?:please )?(?:always|never|don'?t|do not|stop \w+ing|use|run|keep|ask|we (?:use|don'?t|never|always))\b|(?:지\s?마|세요|줘|써)[.!]*$/i;
const POINTS = /\b(?:this|that|it|these|those|them|here|now|yet)\b|[이그저]거|\?/i;

function instructionIn(correction: string): string | undefined {
  const sentences = correction.split(/(?<=[.!?])\s+|\n/).map((one) => one.replace(OBJECTION, '').replace(REMINDER, ''));
  const found = sentences.find((one) => one.includes(' ') && INSTRUCTS.test(one) && !POINTS.test(one));
  return found && brief(found, 400);
}

/** What an agent should do next time. After a correction, that is the instruction in it, if it has one. */
function lessonOf(
  { source, category, proposal, evidence }: Finding,
  lessons: Record<string, string>,
): string | undefined {
  if (source !== 'transcript') return proposal;
  if (category !== 'correction') return lessons[category];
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
  return body && finding.confidence === 'high' ? [{ kind: 'preference', source: 'homework', body, evidence }] : [];
}

/** Stages the lesson of each finding that has one, and the guards that would enforce them, for `reins review`. */
export async function proposeFindings(
  context: Context,
  findings: Finding[],
  lang: Language,
): Promise<{ proposals: Proposal[]; warnings: string[] }> {
  const sessions = await withHistory(context, (history) => history.sessions);
  const byId = new Map(sessions.map((session) => [session.id, session]));
  const claims = findings.flatMap((finding) => claimOf(finding, byId, LESSONS[lang]));
  const { staged, waiting, store, warnings } = await stage(context, claims, new Survey(sessions));
  const lessons = [...staged, ...waiting];
  if (!claims.length) return { proposals: lessons, warnings };
  const taught = claims.flatMap(({ evidence }) => evidence.map(({ project }) => project));
  const guards = await guardPreferences(context, store, {
    source: 'homework',
    projects: [...new Set(taught)],
    sessions,
  });
  const paired = guards.waiting.filter((guard) => lessons.some((lesson) => isGuardOf(guard, lesson)));
  return { proposals: [...lessons, ...guards.staged, ...paired].sort(strongestFirst), warnings };
}
