import type { Context } from '../../base/context.ts';
import { failed, refused } from '../../base/errors.ts';
import type { Style } from '../../base/operation.ts';
import { brief } from '../../base/text.ts';
import { changesSince } from '../evidence/follow-up.ts';
import { type Lens, packedLens, readLens } from '../lens.ts';
import type { Session } from '../model.ts';
import { reply } from '../next.ts';
import { Bridge } from '../oca/bridge.ts';
import { noteStart, readEpisodes } from '../oca/memory.ts';
import { priorPondering } from '../prior.ts';
import { type Audit, timeOf } from '../store/audit.ts';
import { Catalogue, type Target } from '../store/catalogue.ts';
import { createAudit, defaultSlug, RUBRIC_FILE, requireSlug } from '../store/create.ts';
import { rootWarnings } from '../store/root.ts';
import { storable } from '../store/secrets.ts';
import { shown } from '../values.ts';
import { FORMAT, LENSES } from '../vocabulary.ts';
import { paragraphs, section, sheet, some } from '../wording.ts';
import { identityOf, identityRows, placeRows } from './identity.ts';

const DEFAULT_PASSES = { least: 2, most: 6 };

interface Input extends Target {
  subject?: string;
  lens?: string;
  rubric?: string;
  slug?: string;
  maxPasses?: number;
  minPasses?: number;
  strictEvidence: boolean;
  followUp?: string;
}

function chooseLens({ lens, rubric }: Input, earlier: Audit | null, cwd: string): Lens & { name: string } {
  if (rubric !== undefined) {
    if (lens !== 'custom') throw failed('usage', '--rubric goes with --lens custom.');
    return { name: lens, ...readLens(rubric, cwd) };
  }
  if (lens === 'custom') throw failed('usage', '--lens custom needs --rubric FILE.');
  if (lens !== undefined) return { name: lens, ...packedLens(lens) };
  if (earlier) return { name: earlier.session.lens, ...readLens(earlier.file(RUBRIC_FILE), cwd) };
  throw failed('usage', `--lens is missing. Choose from ${LENSES.join(', ')}, or custom.`);
}

/** A default gives way to the other limit, if that was given. */
function passLimits(input: Input): Pick<Session, 'minPasses' | 'maxPasses'> {
  const { maxPasses = Math.max(DEFAULT_PASSES.most, input.minPasses ?? 0) } = input;
  const { minPasses = Math.min(DEFAULT_PASSES.least, maxPasses) } = input;
  if (minPasses > maxPasses) throw failed('usage', `--min-passes ${minPasses} is more than --max-passes ${maxPasses}.`);
  return { minPasses, maxPasses };
}

function requireChanges(earlier: Audit, context: Context): void {
  const { changed, added, gone } = changesSince(earlier, context);
  if (changed.length || added.length) return;
  const { noun, slug } = earlier;
  throw refused(
    'nothing_changed',
    gone.length
      ? `All that has changed in ${slug} is that these paths are gone: ${some(gone.map(({ path }) => shown(path)))}. If they moved elsewhere, start a new audit, and give "ponder units" their new places or --diff REF.`
      : `No ${noun} of ${slug} has changed, so there is nothing to follow up.`,
  );
}

export async function run(input: Input, context: Context) {
  const here = new Catalogue(context, input.project);
  const earlier = input.followUp === undefined ? null : here.find(input.followUp);
  // A follow-up takes over units whose paths start from the earlier audit's root.
  const catalogue = earlier && earlier.project !== here.root.project ? new Catalogue(context, earlier.project) : here;
  const subject = storable(input.subject ?? earlier?.session.subject);
  if (subject === undefined) throw failed('usage', 'SUBJECT is missing. Say what to audit, such as "the UI".');
  const { name, rubric, text } = chooseLens(input, earlier, context.cwd);
  const limits = passLimits(input);
  const slug = input.slug ?? input.session;
  if (slug !== undefined) requireSlug(slug);
  if (earlier) requireChanges(earlier, context);

  const bridge = new Bridge(context);
  await bridge.ready(null);
  const remembered = await bridge.read(null, 'recall', (sql) => readEpisodes(sql, subject));
  const prior = priorPondering(subject, catalogue.local(), remembered ?? []);
  const at = timeOf(context);
  const session: Omit<Session, 'store'> = {
    version: FORMAT,
    engine: 'reins',
    slug: slug ?? defaultSlug(subject, at),
    subject,
    lens: name,
    rubric,
    ...catalogue.root,
    ...limits,
    strictEvidence: input.strictEvidence || (earlier?.session.strictEvidence ?? false),
    follows: earlier?.slug ?? null,
    status: 'open',
    outcome: null,
    pass: 1,
    phase: 'predict',
    tally: { enumerated: 0, graded: 0, coverage: 0, open: 0, openMust: 0 },
    history: [],
    createdAt: at,
    updatedAt: at,
  };
  const audit = createAudit({ session, rubricText: text, exactSlug: slug !== undefined }, catalogue, context);
  await bridge.write(audit, 'start', (sql) => noteStart(sql, audit));
  return reply(audit, context, { ...identityOf(audit), prior }, [
    ...bridge.settings.warnings,
    ...rootWarnings(catalogue.root),
    ...(audit.session.store === 'home'
      ? [`The project cannot be written to, so this audit is kept in ${audit.folder}.`]
      : []),
    ...prior.flatMap(({ slug, status }) =>
      status === 'open' ? `${slug} is still open on a like subject. To resume it instead, abort this one.` : [],
    ),
  ]);
}

export function render(result: Awaited<ReturnType<typeof run>>, style: Style): string {
  const { minPasses, maxPasses, rubricFile, prior } = result;
  const rows = [
    ...identityRows(result),
    ['passes', `${minPasses} to ${maxPasses}`],
    ...placeRows(result),
    ['read first', rubricFile],
  ] as const;
  return paragraphs(
    sheet(`ponder start - ${result.session}`, rows, style),
    section(
      'Prior pondering',
      prior.map(
        ({ slug, subject, at, summary }) =>
          `${subject === null ? at.slice(0, 10) : `${slug} (${brief(subject, 40)})`} - ${brief(summary, 240)}`,
      ),
    ),
  );
}
