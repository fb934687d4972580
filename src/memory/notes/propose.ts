import type { Context } from '../../base/context.ts';
import { refused } from '../../base/errors.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { projectAt } from '../../git/project.ts';
import { Survey } from '../../history/window.ts';
import { noteBody } from '../../notes/notes.ts';
import { type Claim, Precedents } from '../../notes/precedents.ts';
import type { Proposal } from '../../notes/proposals.ts';
import { meaningOf, stage } from '../../notes/staging.ts';
import { listed } from '../describe.ts';

interface Input {
  text: string;
  kind: Claim['kind'];
  global: boolean;
}

interface Result extends Outcome {
  proposal: Proposal;
  /** False if the same was already waiting. */
  added: boolean;
}

export async function run({ text, kind, global }: Input, context: Context): Promise<Result> {
  const { name, root } = projectAt(context.cwd, context.env);
  const body = noteBody(text);
  const project = global ? null : name;
  const claim: Claim = { kind, body, source: 'manual', evidence: [], project, root: global ? null : root };
  const { staged, waiting, earlier, warnings } = await stage(context, [claim], new Survey([]));
  const [proposal] = [...staged, ...waiting];
  if (!proposal) {
    const rejected = new Precedents(earlier, [], context.now()).rejected(claim, meaningOf(claim), [project]);
    if (!rejected) throw refused('already_noted', 'A note already has that.', 'reins memory list --expired');
    const because = rejected.decision?.reason ? ` ("${rejected.decision.reason}")` : '';
    throw refused(
      'rejected_before',
      `That was rejected before${because}. Only undoing the rejection brings it back.`,
      `reins review show ${rejected.id}`,
    );
  }
  if (body.includes('[redacted') && !text.includes('[redacted')) warnings.push('A secret was removed from the note.');
  return { proposal, added: staged.length > 0, warnings, next: `reins review accept ${proposal.id}` };
}

export const render = ({ proposal, added }: Result, style: Style): string =>
  `${added ? 'Staged for review' : 'Already waiting'}:\n${listed(proposal, style)}`;
