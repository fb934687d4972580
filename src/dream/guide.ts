import { readText } from '../base/files.ts';
import { packageFile } from '../base/package.ts';
import { brief } from '../base/text.ts';
import { CLAIMS_GUIDE } from '../memory/reading/offered.ts';
import type { Proposal } from '../notes/proposals.ts';

const MOST_KNOWN = 60;

export const guideText = (): string => readText(packageFile(CLAIMS_GUIDE)) ?? '';

/** The lessons that the person has been asked about, in this project or in all for null. */
export function knownLessons(proposals: Proposal[], project: string | null): string[] {
  const applies = (one: Proposal): boolean => project === null || [null, project].includes(one.project);
  const lessons = proposals.filter((one) => one.kind === 'preference' && one.status !== 'withdrawn' && applies(one));
  return lessons.map(({ body }) => body);
}

export function knownText(lessons: string[]): string {
  const lines = [...new Set(lessons)].filter(Boolean).map((body) => `- ${brief(body, 110)}`);
  return ['# Already proposed', ...(lines.length ? lines.slice(-MOST_KNOWN) : ['Nothing yet.'])].join('\n');
}
