import { tokensIn } from '../../src/agent/pages.ts';
import { brief } from '../../src/base/text.ts';
import type { Proposal } from '../../src/notes/proposals.ts';
import { type LabelledProject, placeOf } from './project.ts';
import type { Figure, Row } from './row.ts';

interface Lesson {
  rule: string;
  at: string[];
}

type Found = Pick<Proposal, 'body' | 'evidence'>;

/** Labels list only some of a lesson's places, so a fair proposal has others too. One that lumps has mostly others. */
const LEAST_SHARE = 1 / 4;
const USUAL_MESSAGES = 800;

const lessonsOf = (project: LabelledProject): Lesson[] | undefined =>
  project.labels<{ lessons: Lesson[] }>('messages')?.lessons;

/** Pairs lessons with proposals, the closest first. Neither is in two pairs, so a proposal finds one lesson at most. */
export function pairUp(lessons: Lesson[], proposals: Found[]): Map<Lesson, Found> {
  const candidates = proposals.flatMap((proposal) => {
    const places = new Set(proposal.evidence.map(placeOf));
    return lessons.flatMap((lesson) => {
      const common = lesson.at.filter((place) => places.has(place)).length;
      const closeness = common / (places.size + lesson.at.length - common);
      return common && common >= places.size * LEAST_SHARE ? { lesson, proposal, closeness } : [];
    });
  });
  const pairs = new Map<Lesson, Found>();
  for (const { lesson, proposal } of candidates.sort((a, b) => b.closeness - a.closeness))
    if (!pairs.has(lesson) && ![...pairs.values()].includes(proposal)) pairs.set(lesson, proposal);
  return pairs;
}

export const lessonsByCode: Row = {
  title: 'Lessons found by code',
  measure(project) {
    const lessons = lessonsOf(project);
    if (!lessons) return [];
    const proposed = project.proposals<Proposal>().filter(({ kind }) => kind === 'preference');
    const { written } = project.reins<{ written: Found[] }>('dream', '--all-projects');
    const [staged, all] = [pairUp(lessons, proposed), pairUp(lessons, [...proposed, ...written])];
    const unlabelled = proposed.filter((proposal) => ![...staged.values()].includes(proposal));
    const pairs = [...staged].map(([{ rule }, { body }]) => `${brief(rule, 70)} <- ${brief(body, 90)}`);
    const missed = lessons.filter((lesson) => !all.has(lesson)).map(({ rule }) => `missed: ${brief(rule, 140)}`);
    return [
      { name: 'Lessons proposed', count: staged.size, of: lessons.length, cases: pairs },
      { name: 'The same, or found already written down', count: all.size, of: lessons.length, cases: missed },
      {
        name: 'Proposals that are a labelled lesson',
        count: staged.size,
        of: proposed.length,
        cases: unlabelled.map(({ body, evidence }) => `${evidence.length} × ${brief(body, 140)}`),
      },
    ];
  },
};

interface Page {
  batch: string | null;
  text: string;
  guide: string | null;
}

/** What the dream skill has an agent read, when it answers every batch with nothing. */
function pagesOf(project: LabelledProject): string[] {
  project.proposals();
  const read = (...options: string[]): Page => project.run<Page>('dream', 'read', '--all-projects', ...options);
  const pages: string[] = [];
  for (let page = read('--guide'); page.batch; page = read()) {
    pages.push((page.guide ?? '') + page.text);
    project.run('dream', 'add', '--all-projects', '--batch', page.batch, '--answer', '{"claims": []}');
  }
  return pages;
}

export const lessonsToRead: Row = {
  title: "The agent's reading",
  async measure(project): Promise<Figure[]> {
    const lessons = lessonsOf(project);
    if (!lessons) return [];
    const pages = pagesOf(project);
    const text = pages.join('\n');
    const excerpts = [...text.matchAll(/^(\S+) L(\d+) person:/gm)];
    const shown = new Set(excerpts.map(([, session = '', line]) => placeOf({ session, line: Number(line) })));
    const places = lessons.flatMap(({ at }) => at);
    const hidden = places.filter((place) => !shown.has(place));
    const reached = lessons.filter(({ at }) => at.some((place) => shown.has(place)));
    const typed = await project.typed();
    const cases = hidden.map((place) => `${place} ${brief(typed.get(place) ?? '', 140)}`);
    return [
      { name: 'Lessons with a place on a page', count: reached.length, of: lessons.length },
      { name: 'Places on a page', count: places.length - hidden.length, of: places.length, cases },
      { name: 'Messages on a page', count: shown.size, of: typed.size },
      { name: 'Pages', count: pages.length },
      // The allowance is 40,000 tokens for 800 messages.
      { name: 'Estimated tokens, of the allowance', count: tokensIn(text), of: (typed.size * 40_000) / USUAL_MESSAGES },
    ];
  },
};
