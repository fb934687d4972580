import type { Context } from '../../base/context.ts';
import { brief } from '../../base/text.ts';
import { stepFromHere } from '../next.ts';
import { Catalogue, type Target } from '../store/catalogue.ts';
import { columns, paragraphs, section, shareFigure } from '../wording.ts';

const MOST_SHOWN = 100;

export function run(input: Target, context: Context) {
  const catalogue = new Catalogue(context, input.project);
  const { audits, unreadable } = catalogue.all();
  const sessions = audits.map(({ slug, project, folder, session }) => {
    const { status, pass, phase, tally, lens, subject, updatedAt } = session;
    return { slug, status, pass, phase, coverage: tally.coverage, lens, subject, project, store: folder, updatedAt };
  });
  return {
    session: null,
    sessions,
    unreadable,
    stores: catalogue.stores,
    warnings: [],
    next: stepFromHere(input, context),
  };
}

export function render({ sessions, unreadable, stores }: ReturnType<typeof run>): string {
  const rows = sessions
    .slice(0, MOST_SHOWN)
    .map(({ slug, status, pass, phase, coverage, lens, subject }) => [
      slug,
      status,
      String(pass),
      phase,
      shareFigure(coverage),
      lens,
      brief(subject, 50),
    ]);
  return paragraphs(
    rows.length
      ? columns([['slug', 'status', 'pass', 'phase', 'coverage', 'lens', 'subject'], ...rows])
      : 'No sessions.',
    sessions.length > rows.length ? `… and ${sessions.length - rows.length} older; add --json for all` : '',
    section(
      'Cannot be read:',
      unreadable.map(({ slug, problem }) => `${slug} - ${problem}`),
    ),
    section('Searched:', stores),
  );
}
