import { randomUUID } from 'node:crypto';
import { basename, join } from 'node:path';
import type { Context } from '../../base/context.ts';
import type { Implementation, Outcome, Style } from '../../base/operation.ts';
import { brief, oneLine, plural, shellWord } from '../../base/text.ts';
import { mainCheckout } from '../../git/git.ts';
import { identify } from '../../git/identity.ts';
import { ADD, namesOf, nextStep, progressOf } from '../debrief.ts';
import { folderOf, hasConcepts, otherLedgers } from '../store/folders.ts';
import { checkoutOf, type Store, withStore } from '../store/store.ts';
import { describeCommits } from '../survey/commits.ts';
import { baselineOf, findNewWork, type NewWork, resolveSince } from '../survey/new-work.ts';
import { Repository } from '../survey/repository.ts';
import { type Flaggers, type Survey, type SurveyedFile, surveyOf } from '../survey/survey.ts';
import { timestampOf } from '../timestamps.ts';

const SURVEYED_COMMITS = 500;
const SHOWN = { commits: 8, files: 12, findings: 2 };

interface Input {
  since?: string;
}

export interface Started extends Outcome {
  debriefId: string;
  resumed: boolean;
  slug: string;
  ledger: string;
  /** `subjects` goes with the first of `commits`, as far as they were surveyed. */
  newWork: NewWork & { subjects: string[] };
  survey: Survey;
  /** The concepts that this debrief has already asked about. */
  asked: string[];
  total: number;
}

/** Ledgers that look like this project's own, but that only the person can vouch for. */
function strays({ checkout, folder, project, ledger }: Store, context: Context): string[] {
  const adopt = (slug: string): string => `reins own adopt ${shellWord(slug)}`;
  const byPath = folderOf(context, mainCheckout(checkout));
  if (byPath !== folder && hasConcepts(byPath))
    return [`This clone has a second ledger, from before it had a remote. To add it: ${adopt(basename(byPath))}`];
  const earlier = identify(context, { name: project, root: checkout.root })?.earlier ?? [];
  const left = earlier.map(({ name }) => folderOf(context, name)).find((one) => one !== folder && hasConcepts(one));
  if (left) return [`This project has a second ledger, under an earlier name. To add it: ${adopt(basename(left))}`];
  return (ledger.size ? [] : otherLedgers(context, folder))
    .filter((other) => basename(other.project) === basename(project) && hasConcepts(join(folder, '..', other.slug)))
    .map(
      (other) => `There is a ledger for ${other.project}. If this project has moved from there: ${adopt(other.slug)}`,
    );
}

export async function start(input: Input, context: Context, flaggers: Flaggers): Promise<Started> {
  const repository = new Repository(checkoutOf(context), context.env);
  const now = { commit: repository.head(), timestamp: timestampOf(context.now()) };
  const since = input.since && resolveSince(repository, input.since, context.now());

  const { store, ledger, debrief, resumed } = await withStore(context, (store) => {
    const { ledger, state } = store;
    const { open } = state;
    // Once the concepts are chosen, later commits are left for the next debrief.
    const reach = open?.picks.length ? { commit: open.commit, timestamp: open.timestamp } : now;
    const debrief = { id: randomUUID(), added: [], picks: [], ...open, ...reach, since: since ?? open?.since ?? null };
    state.open = debrief;
    store.saveState();
    return { store, ledger, debrief, resumed: open !== null };
  });
  const found = findNewWork(repository, debrief, baselineOf(repository, ledger, debrief, store.state.last));
  const { newWork } = found;
  const commits = describeCommits(repository, newWork.commits.slice(0, SURVEYED_COMMITS));
  if (newWork.commits.length > SURVEYED_COMMITS)
    found.warnings.push(
      `The survey covers the newest ${SURVEYED_COMMITS} of ${plural(newWork.commits.length, 'commit')}.`,
    );
  const { survey, warnings } = await surveyOf(context, repository, commits, flaggers);

  const progress = progressOf(ledger, debrief);
  const underWay = debrief.picks.length + debrief.added.length + progress.questions > 0;
  // A resumed debrief goes through `sample` again, which has the earlier questions that the next one must differ from.
  const resumeAt = progress.waiting.length ? 'reins own sample' : nextStep(debrief, progress);
  return {
    debriefId: debrief.id,
    resumed,
    slug: store.slug,
    ledger: store.path,
    newWork: { ...newWork, subjects: commits.map(({ subject }) => subject) },
    survey,
    asked: namesOf(progress.asked),
    total: progress.total,
    warnings: [...store.warnings, ...strays(store, context), ...found.warnings, ...warnings],
    next: !underWay && (survey.files.length || !progress.total) ? ADD : resumeAt,
  };
}

export const describeNewWork = ({ commits, since }: NewWork): string =>
  commits.length ? `New work: ${plural(commits.length, 'commit')} since ${since}.` : `No commits since ${since}.`;

const more = (hidden: number, noun: string): string[] =>
  hidden > 0 ? [`  … and ${plural(hidden, `more ${noun}`)}; --json lists them all`] : [];

function fileLines({ path, lines, agentLines, findings }: SurveyedFile, style: Style): string[] {
  const size = `${plural(lines, 'new line')}${agentLines ? `, ${agentLines === lines ? 'all' : agentLines} by an agent` : ''}`;
  const shown = findings
    .slice(0, SHOWN.findings)
    .map(({ source, title }) => `${source}: ${brief(title, style.width - 20)}`);
  const rest = findings.length - shown.length;
  const notes = rest ? [...shown, `… and ${plural(rest, 'more finding')}`] : shown;
  return [`  ${oneLine(path)}  ${style.dim(size)}`, ...notes.map((note) => `      ${note}`)];
}

function render({ resumed, slug, ledger, newWork, survey, asked, total }: Started, style: Style): string {
  const { files, leftOut } = survey;
  const commitLine = (subject: string, index: number): string =>
    `  ${style.dim(newWork.commits[index]?.slice(0, 8) ?? '')}  ${brief(subject, style.width - 12)}`;
  const paragraphs = [
    [
      style.bold(`${resumed ? 'Resumed the unfinished' : 'Started a'} debrief for ${slug}.`),
      `Ledger: ${style.path(ledger)} (${plural(total, 'concept')})`,
      ...(asked.length ? [`Already asked about: ${oneLine(asked.join(', '))}`] : []),
    ],
    [
      describeNewWork(newWork),
      ...newWork.subjects.slice(0, SHOWN.commits).map(commitLine),
      ...more(newWork.commits.length - SHOWN.commits, 'commit'),
    ],
    [
      ...(files.length ? ['What is still there, the most worth asking about first:'] : []),
      ...files.slice(0, SHOWN.files).flatMap((file) => fileLines(file, style)),
      ...more(files.length - SHOWN.files, 'file'),
      ...(leftOut.length ? [`Left out: ${plural(leftOut.length, 'lock, generated or binary file')}.`] : []),
    ],
  ];
  return paragraphs.flatMap((lines) => lines.join('\n') || []).join('\n\n');
}

export const implementation = (flaggers: Flaggers): Implementation<Input, Started> => ({
  run: (input, context) => start(input, context, flaggers),
  render,
});
