import { readText } from '../base/files.ts';
import { packageFile } from '../base/package.ts';
import { brief, oneLine } from '../base/text.ts';
import { CLAIMS_GUIDE } from '../memory/reading/offered.ts';
import type { Proposal } from '../notes/proposals.ts';
import { describeRule } from '../rules/rule.ts';

/** The list shares a page with the guide and the first messages. */
const KNOWN_BYTES = 6000;
const FAILURE_CHARACTERS = 80;

export const guideText = (): string => readText(packageFile(CLAIMS_GUIDE)) ?? '';

/** What the person has been asked about, in this project or in all for null. The lessons come last, and whole. */
export function knownLessons(proposals: Proposal[], project: string | null): string[] {
  const applies = (one: Proposal): boolean => project === null || [null, project].includes(one.project);
  const asked = proposals.filter((one) => one.status !== 'withdrawn' && applies(one));
  const bodies = (kind: Proposal['kind']): string[] => asked.flatMap((one) => (one.kind === kind ? one.body : []));
  return [
    ...asked.flatMap(({ rule }) => (rule ? `Guard: ${describeRule(rule)}` : [])),
    ...bodies('failure').map((body) => brief(body, FAILURE_CHARACTERS)),
    ...bodies('preference'),
  ];
}

export function knownText(lessons: string[]): string {
  const lines = [...new Set(lessons)].filter(Boolean).map((body) => `- ${oneLine(body)}`);
  let room = KNOWN_BYTES;
  const lastLeftOut = lines.findLastIndex((line) => {
    room -= Buffer.byteLength(line) + 1;
    return room < 0;
  });
  return ['# Already proposed', ...(lines.length ? lines.slice(lastLeftOut + 1) : ['Nothing yet.'])].join('\n');
}
