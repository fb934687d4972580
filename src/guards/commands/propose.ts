import { isAbsolute } from 'node:path';
import type { Context } from '../../base/context.ts';
import { failed, type ReinsError, refused } from '../../base/errors.ts';
import { indent, wrap } from '../../base/layout.ts';
import { pathIn } from '../../base/locations.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { brief } from '../../base/text.ts';
import { isWithin, projectAt } from '../../git/project.ts';
import { withHistory } from '../../history/history.ts';
import { readMemory } from '../../notes/memory.ts';
import { noteBody, notesFor } from '../../notes/notes.ts';
import type { Backtest, Proposal } from '../../notes/proposals.ts';
import { camel } from '../../rules/fields.ts';
import { describeRule, fieldsOf, guardId, KIND_NAMES, type Rule } from '../../rules/rule.ts';
import { backtest } from '../backtest/backtest.ts';
import { backtestLines } from '../backtest/describe.ts';
import { guardsIn } from '../load.ts';
import { soundRule } from '../offered.ts';
import { fileGuards, type GuardClaim, precedentOf } from '../staging.ts';
import { reachWarnings } from './reach.ts';

const HELP = 'reins guard propose --help';
const EXAMPLES_SHOWN = 5;
const NAME_PATHS = /^(?:protectPath|requireEdit|requireRead|paths|except|inFolder)$/;

interface Input extends Record<string, unknown> {
  paths: string[];
  reason?: string;
  global: boolean;
  dryRun: boolean;
}

interface Result extends Outcome {
  rule: Rule;
  /** Null for a dry run. */
  proposal: Proposal | null;
  backtest: Backtest;
  /** False if the same was already waiting. */
  added: boolean;
}

function ruleOf({ reason: _, global: __, dryRun: ___, ...options }: Input, root: string | null): Rule {
  const [kind, other] = KIND_NAMES.filter((name) => options[camel(name)]);
  if (!kind || other)
    throw failed('usage', `Give exactly one of ${KIND_NAMES.map((name) => `--${name}`).join(', ')}.`, HELP);
  if (options.paths[0] !== undefined && !fieldsOf(kind).some(([key]) => key === 'paths'))
    throw failed(
      'usage',
      `"${brief(options.paths[0], 60)}" is left over. --${kind} takes no --paths. A command, a glob or a reason needs quotes.`,
      HELP,
    );
  // A path is often pasted whole, and a guard has to hold in every worktree.
  const fromTop = (glob: unknown): unknown =>
    typeof glob === 'string' && root && isAbsolute(glob) && isWithin(glob, root) ? pathIn(root, glob) || '.' : glob;
  const placed = Object.entries(options).map(([key, value]) => {
    if (!NAME_PATHS.test(key)) return [key, value];
    return [key, Array.isArray(value) ? value.map(fromTop) : fromTop(value)];
  });
  const read = soundRule(Object.fromEntries(placed));
  if ('fault' in read) throw failed('bad_guard', `This guard cannot be proposed: ${read.fault}.`, HELP);
  return read.rule;
}

async function dryRun(rule: Rule, project: string | null, context: Context): Promise<Result> {
  const { sessions, warnings } = await withHistory(context, ({ sessions, warnings }) => ({ sessions, warnings }));
  const [tried] = await backtest(context, sessions, [{ rule, project }]);
  if (!tried || tried.fault) throw tried?.fault;
  return { rule, proposal: null, backtest: tried.backtest, added: false, warnings, next: null };
}

function refusalOf(rule: Rule, precedent: ReturnType<typeof precedentOf>, now: number): ReinsError {
  if (precedent?.fate !== 'rejected') {
    const id = guardId(rule);
    const notes = precedent?.fate === 'known' && precedent.note ? [precedent.note] : [];
    return guardsIn(notes, now).guards[0]?.state === 'disabled'
      ? refused('already_noted', `Guard ${id} already has that rule, and is disabled.`, `reins guard enable ${id}`)
      : refused(
          'already_noted',
          `Guard ${id} already has that rule. To change its reason, edit its note.`,
          `reins memory show ${id}`,
        );
  }
  const { id, decision } = precedent.proposal;
  return refused(
    'rejected_before',
    `That was rejected before${decision?.reason ? ` ("${decision.reason}")` : ''}. Only undoing the rejection brings it back.`,
    `reins review show ${id}`,
  );
}

export async function run(input: Input, context: Context): Promise<Result> {
  const here = projectAt(context.cwd, context.env);
  const rule = ruleOf(input, here.root);
  if (input.dryRun) return dryRun(rule, input.global ? null : here.name, context);
  if (!input.reason) throw failed('usage', '--reason is missing.', HELP);
  const claim: GuardClaim = {
    rule,
    body: noteBody(input.reason),
    source: 'manual',
    project: input.global ? null : here.name,
    root: input.global ? null : here.root,
    evidence: [],
    prevalence: { k: 0, n: 0 },
  };
  const notes = notesFor(context, here);
  const stored = await readMemory(context);
  const precedent = precedentOf(claim, { ...stored, notes }, context.now());
  if (precedent && precedent.fate !== 'waiting') throw refusalOf(claim.rule, precedent, context.now());

  const history = await withHistory(context, ({ sessions, warnings }) => ({ sessions, warnings }));
  const [proposal] = await fileGuards(context, [claim], notes, history.sessions);
  // Somebody decided on the same rule meanwhile.
  if (!proposal?.backtest)
    throw refusalOf(
      claim.rule,
      precedentOf(claim, { ...(await readMemory(context)), notes }, context.now()),
      context.now(),
    );
  const redacted = claim.body !== input.reason.trim() ? ['A secret was removed from the reason.'] : [];
  return {
    rule,
    proposal,
    backtest: proposal.backtest,
    added: precedent?.proposal.id !== proposal.id,
    warnings: [
      ...history.warnings,
      ...stored.warnings,
      ...redacted,
      ...(input.global ? [] : reachWarnings(claim.rule, here, context)),
    ],
    next: `reins review accept ${proposal.id}`,
  };
}

export function render({ rule, proposal, backtest, added }: Result, style: Style): string {
  const width = style.width - 2;
  const tried = backtestLines(backtest, rule, width, EXAMPLES_SHOWN);
  if (!proposal) return `Nothing was staged. The guard: ${describeRule(rule)}\n${indent(tried.join('\n'), 2)}`;
  const { id, body, project } = proposal;
  return [
    `${added ? 'Staged for review' : 'Already waiting'}:`,
    `${style.cyan(id)}  guard: ${describeRule(rule)} ${style.dim(`(${project === null ? 'every project' : style.path(project)})`)}`,
    indent([...wrap(brief(body, 320), width), '', ...tried].join('\n'), 2),
  ].join('\n');
}
