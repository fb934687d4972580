import type { Context } from '../../base/context.ts';
import { failed, refused } from '../../base/errors.ts';
import { fields, string } from '../../base/json.ts';
import { plural } from '../../base/text.ts';
import { type Changes, changesSince } from '../evidence/follow-up.ts';
import { filesInScope, MOST_UNITS, omittedFiles, type Scope } from '../evidence/scope.ts';
import { Sources } from '../evidence/sources.ts';
import { territoryOf } from '../evidence/territory.ts';
import { type Entry, entriesOf } from '../input/entries.ts';
import { Intake } from '../input/intake.ts';
import { hasInput, type Inputs, readEntries } from '../input/read.ts';
import { takeUnit, unitsOfFiles } from '../input/units.ts';
import type { NewUnit, Revision } from '../model.ts';
import { reply } from '../next.ts';
import { requirePhase } from '../rules/phases.ts';
import { mayBeShown } from '../run/excerpts.ts';
import { type Audit, timeOf } from '../store/audit.ts';
import { findAudit, type Target } from '../store/catalogue.ts';
import { commitBatch } from '../store/commit.ts';
import { counted, listed, paragraphs, section, some } from '../wording.ts';

interface Input extends Target, Inputs, Scope {
  strictScope: boolean;
  changed: boolean;
}

/** Files that the inventory should cover. */
interface CrossCheck {
  files: string[];
  strict: boolean;
}

function takeUnits(audit: Audit, entries: Entry[], sources: Sources): { units: NewUnit[]; warnings: string[] } {
  if (!entries.length) throw failed('bad_input', 'That gives no units, and an audit needs at least one.');
  if (entries.length > MOST_UNITS) throw failed('too_large', `That is more than the limit of ${MOST_UNITS} units.`);
  const intake = new Intake('unit', entries);
  const ids = new Set<string>();
  const units = intake.take((given, complain) => {
    const unit = takeUnit(given, { noun: audit.noun, sources, intake }, complain);
    if (unit && ids.has(unit.id)) complain(`duplicate id "${unit.id}".`);
    if (unit) ids.add(unit.id);
    return unit;
  });
  const absent = units.filter(({ path, fingerprint }) => path && !fingerprint && sources.get(path).kind === 'missing');
  const warning = `Nothing is at the path of ${plural(absent.length, 'unit')} under ${audit.project}: ${some(absent.map(({ id }) => id))}.`;
  return { units, warnings: [...intake.warnings, ...(absent.length ? [warning] : [])] };
}

export function seedUnits(audit: Audit, entries: Entry[], scope: Scope, check: CrossCheck | null, context: Context) {
  const { units, warnings } = takeUnits(audit, entries, new Sources(audit.project));
  const paths = units.flatMap(({ path }) => path ?? []);
  const omitted = check ? omittedFiles(check.files, paths, audit.project) : [];
  const omission = `The units leave out ${plural(omitted.length, 'file')} in scope`;
  if (omitted.length && check?.strict)
    throw refused('scope_omitted', `${omission}, so nothing was recorded.\n${listed(omitted, 300)}`).with({ omitted });
  if (omitted.length) warnings.push(`${omission}: ${some(omitted)}.`);

  // A changed file that was left out on purpose is not new.
  const { scan, diff } = scope;
  const territory = territoryOf(paths, omitted.length ? { scan } : { scan, diff }, audit.project, context.env);
  return audit.locked(() => {
    const ids = units.map(({ id }) => id);
    const seed: Revision = {
      op: 'unit-seed',
      ids,
      units,
      territory,
      perspective: null,
      why: 'The survey of pass 1.',
      pass: 1,
    };
    commitBatch(audit, 'units', timeOf(context), (state) => {
      const objection = state.objection(seed);
      if (objection) throw refused('unreconciled', `Nothing was recorded: ${objection}`);
      state.apply(seed);
      return [seed];
    });
    const inventory = units.map(({ id, label, path, kind, meta }) => ({ id, label, path, kind, meta }));
    return reply(audit, context, { unit: audit.noun, count: units.length, units: inventory, omitted }, warnings);
  });
}

function changesToFollow({ session, project }: Audit, context: Context): Changes {
  if (!session.follows) throw failed('usage', '--changed needs an audit that was started with --follow-up SLUG.');
  const earlier = findAudit({ session: session.follows, project }, context);
  return changesSince(earlier, context);
}

function followUpWarnings({ gone, untracked }: Changes): string[] {
  const names = (units: NewUnit[]): string => some(units.map(({ id }) => id));
  return [
    ...(gone.length ? [`Left out because their path is gone: ${names(gone)}.`] : []),
    ...(untracked.length
      ? [`Left out because they have no path or evidence in which to see a change: ${names(untracked)}.`]
      : []),
  ];
}

const carriedOver = ({ changed, added, ids }: Changes, noun: string): object[] => [
  ...changed.map(({ id, label, path, kind, meta }) => ({ id, label, path, kind, meta })),
  ...unitsOfFiles(added, noun, ids),
];

/** Seeds a follow-up for an unattended run, and returns what to warn of. */
export async function seedChanged(audit: Audit, context: Context): Promise<string[]> {
  const changes = changesToFollow(audit, context);
  const sources = new Sources(audit.project);
  const added = changes.added.filter((file) => mayBeShown(file, sources));
  const entries = entriesOf(carriedOver({ ...changes, added }, audit.noun), 'the scope');
  const { warnings } = await seedUnits(audit, entries, {}, { files: changes.added, strict: false }, context);
  return [...warnings, ...followUpWarnings(changes)];
}

export async function run(input: Input, context: Context) {
  const audit = findAudit(input, context);
  requirePhase(audit.session, 'units');
  const files = filesInScope(input, audit.project, context.env);
  if (input.strictScope && !files) throw failed('usage', '--strict-scope needs a scope: --scan DIR or --diff REF.');
  const changes = input.changed ? changesToFollow(audit, context) : null;
  const isListed = hasInput(input) || changes !== null;
  if (!isListed && !files) throw failed('usage', 'Give the units with --file FILE, --stdin, --scan DIR or --diff REF.');

  const given = hasInput(input) ? await readEntries(input, 'units', context) : [];
  const givenPaths = given.flatMap(({ value }) => string(fields(value).path) || []);
  const found = changes
    ? carriedOver({ ...changes, added: omittedFiles(changes.added, givenPaths, audit.project) }, audit.noun)
    : unitsOfFiles((!isListed && files) || [], audit.noun);
  const entries = [...entriesOf(found, 'the scope'), ...given];
  const result = await seedUnits(
    audit,
    entries,
    input,
    files && isListed ? { files, strict: input.strictScope } : null,
    context,
  );
  if (changes) result.warnings.push(...followUpWarnings(changes));
  const earlierFindings = changes?.earlierFindings.map(({ id, unit, severity, title }) => ({
    id,
    unit,
    severity,
    title,
  }));
  return { ...result, earlierFindings: earlierFindings ?? [] };
}

export const render = ({ unit, count, units, earlierFindings }: Awaited<ReturnType<typeof run>>): string =>
  paragraphs(
    section(
      `${counted(count, unit)} in the inventory:`,
      units.map(({ id, path }) => (path ? `${id} - ${path}` : id)),
    ),
    section(
      'Open on these in the earlier audit, and worth a second look:',
      earlierFindings.map(({ id, unit, severity, title }) => `${id} ${severity} ${unit} - ${title}`),
    ),
  );
