import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import type { Outcome, Step } from '../../base/operation.ts';
import { type Lens, packedLens, readLens } from '../lens.ts';
import type { Rubric } from '../model.ts';
import { stepFromHere } from '../next.ts';
import { findAudit, type Target } from '../store/catalogue.ts';
import { RUBRIC_FILE } from '../store/create.ts';
import { LENSES } from '../vocabulary.ts';
import { columns, some } from '../wording.ts';

type Result = Outcome<Step> & { session: string | null } & ({ lens: Rubric; text: string } | { lenses: Rubric[] });

export function run(input: Target & { name?: string }, context: Context): Result {
  const { name, session } = input;
  const outcome = { warnings: [], next: stepFromHere(input, context) };
  const one = ({ rubric, text }: Lens, slug: string | null): Result => ({
    session: slug,
    lens: rubric,
    text,
    ...outcome,
  });
  if (name !== undefined && name !== 'custom') return one(packedLens(name), null);
  if (name === undefined && session === undefined)
    return { session: null, lenses: LENSES.map((lens) => packedLens(lens).rubric), ...outcome };
  const audit = findAudit(input, context);
  if (name && audit.session.lens !== name)
    throw failed('usage', `Session ${audit.slug} uses the ${audit.session.lens} lens, not a custom one.`);
  return one(readLens(audit.file(RUBRIC_FILE), context.cwd), audit.slug);
}

export function render(result: Result): string {
  if ('text' in result) return result.text.trimEnd();
  return columns([
    ['lens', 'unit', 'dimensions'],
    ...result.lenses.map(({ name, unit, dimensions }) => [name, unit, some(dimensions, 3)]),
  ]);
}
