import { isAbsolute, relative } from 'node:path';
import type { Context } from '../../base/context.ts';
import { failed, type ReinsError, refused } from '../../base/errors.ts';
import { indent, wrap } from '../../base/layout.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { isWithin, projectAt } from '../../base/project.ts';
import { redact } from '../../base/redact.ts';
import { brief } from '../../base/text.ts';
import { withHistory } from '../../history/history.ts';
import { readMemory } from '../../records/memory.ts';
import { noteBody, notesFor } from '../../records/notes.ts';
import type { Backtest, Proposal } from '../../records/proposals.ts';
import { describeRule, guardId, type Rule, ruleFields } from '../../rules/rule.ts';
import { ruleFault } from '../../rules/validity.ts';
import { backtestLines } from '../backtest/describe.ts';
import { guardsIn } from '../load.ts';
import { fileGuards, type GuardClaim, precedentOf } from '../staging.ts';
import { reachWarnings } from './reach.ts';

const HELP = 'reins guard propose --help';
const EXAMPLES_SHOWN = 5;

interface Input {
  denyCommand?: string;
  protectPath?: string;
  forbidText?: string;
  paths: string[];
  verifyClaims: boolean;
  reason: string;
  global: boolean;
}

interface Result extends Outcome {
  proposal: Proposal;
  backtest: Backtest;
  /** False if the same was already waiting. */
  added: boolean;
}

function ruleOf({ denyCommand, protectPath, forbidText, paths, verifyClaims }: Input, root: string | null): Rule {
  // A path is often pasted whole, and a guard has to hold in every worktree.
  const fromTop = (glob: string): string =>
    root && isAbsolute(glob) && isWithin(glob, root) ? relative(root, glob) || '.' : glob.trim();
  const given: (Rule | false)[] = [
    denyCommand !== undefined && { kind: 'deny-command', command: denyCommand.trim() },
    protectPath !== undefined && { kind: 'protect-path', glob: fromTop(protectPath) },
    forbidText !== undefined && { kind: 'forbid-text', pattern: forbidText, paths: [...new Set(paths.map(fromTop))] },
    verifyClaims && { kind: 'verify-claims' },
  ];
  const [rule, other] = given.filter((one) => one !== false);
  if (!rule || other)
    throw failed(
      'usage',
      'Give exactly one of --deny-command, --protect-path, --forbid-text and --verify-claims.',
      HELP,
    );
  if (paths[0] !== undefined && rule.kind !== 'forbid-text')
    throw failed(
      'usage',
      `"${brief(paths[0], 60)}" is left over. --paths goes only with --forbid-text; a command, a glob or a reason needs quotes.`,
      HELP,
    );
  const secret = Object.values(ruleFields(rule)).some((value) => redact(value) !== value);
  const fault = ruleFault(rule) ?? (secret && 'it holds a secret, which reins does not store');
  if (fault) throw failed('bad_guard', `This guard cannot be proposed: ${fault}.`, HELP);
  return rule;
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
  const claim: GuardClaim = {
    rule: ruleOf(input, here.root),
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

export function render({ proposal, backtest, added }: Result, style: Style): string {
  const { id, rule, body, project } = proposal;
  const width = style.width - 2;
  return [
    `${added ? 'Staged for review' : 'Already waiting'}:`,
    `${style.cyan(id)}  guard: ${rule && describeRule(rule)} ${style.dim(`(${project === null ? 'every project' : style.path(project)})`)}`,
    indent(
      [...wrap(brief(body, 320), width), '', ...backtestLines(backtest, rule, width, EXAMPLES_SHOWN)].join('\n'),
      2,
    ),
  ].join('\n');
}
