import { existsSync, statSync } from 'node:fs';
import { AGENT_FILES, type Layout } from '../../config/ownership.ts';
import { pagesIn, scriptsIn } from '../../git/project-files.ts';
import type { Installation } from '../installation.ts';
import { personalAmong } from '../personal.ts';
import { unformatted } from './edits.ts';

// What a project may or may not have. Every session pays for the instructions, so they mention only what is there.

const LINES = {
  standards: () =>
    '- `reins standards` measures numbers that may not get worse. Improve the code, and never edit a limit. If a breach is\n  worth it, `reins standards propose NAME --reason TEXT` asks the person.',
  checkpoints: () =>
    '- `reins done` may ask a checkpoint question. Look at your change, and answer truthfully: `--met NAME`, or\n  `--unmet NAME --why TEXT`, which leaves landing to the person.',
  brief: ({ brief }) => `- \`${brief}\` says what the project is for. Read it before you plan a change.`,
  todo: ({ todo }) => `- \`${todo}\` lists deferred work. Add what you put off, and remove what you finish.`,
  map: ({ map }) =>
    `- \`${map}/\` explains the project: \`reins map\` lists its pages, and \`reins map search WORD\` finds one. Update those\n  that your change outdates; \`reins done\` checks their links.`,
  scripts: ({ scripts }) =>
    `- \`reins scripts\` lists the project's own commands, from \`${scripts}/\`. Prefer them to your own.`,
} satisfies Record<string, (layout: Layout) => string>;

export type Topic = keyof typeof LINES;

const TOPICS = Object.keys(LINES) as Topic[];

export const lineOn = (topic: Topic, layout: Layout): string => LINES[topic](layout);

/** Enough to find one that Git does not ignore, without walking a large map on every refresh. */
const SAMPLE = 20;

/** Files that show it to exist. An empty folder does not count, as a clone would not have it. */
function signsOf({ draft, layout }: Installation, topic: Topic): string[] {
  if (topic === 'standards' || topic === 'checkpoints' || !draft.reaches(layout[topic])) return [];
  const [path, place] = [layout[topic], draft.locate(layout[topic])];
  if (topic === 'brief' || topic === 'todo') return existsSync(place) && statSync(place).isFile() ? [path] : [];
  const found: string[] = [];
  for (const name of topic === 'map' ? pagesIn(place) : scriptsIn(place))
    if (found.push(`${path}/${name}`) === SAMPLE) break;
  return found;
}

function mentioned({ draft, layout }: Installation): Topic[] {
  const text = unformatted(AGENT_FILES.map((name) => draft.text(name)).join('\n'));
  return TOPICS.filter((topic) => text.includes(unformatted(lineOn(topic, layout))));
}

/** The topics that a teammate has too, and those of `others` that Git ignores. One Git process answers both. */
export function survey(installation: Installation, others: string[] = []): { topics: Topic[]; ignored: string[] } {
  const signs = TOPICS.map((topic) => signsOf(installation, topic));
  const ignored = personalAmong(installation, [...others, ...signs.flat()]);
  const isThere = (topic: Topic, at: number): boolean =>
    topic === 'standards' || topic === 'checkpoints'
      ? Object.keys(installation.config[topic]).length > 0
      : (signs[at] ?? []).some((path) => !ignored.includes(path));
  return { topics: installation.keepsTopics ? mentioned(installation) : TOPICS.filter(isThere), ignored };
}
