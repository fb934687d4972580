import { consent } from '../../base/consent.ts';
import type { Context } from '../../base/context.ts';
import { failed, refused } from '../../base/errors.ts';
import type { Style } from '../../base/operation.ts';
import { redact } from '../../base/redact.ts';
import { oneLine, plain, shellWord } from '../../base/text.ts';
import { short } from '../../git/repository.ts';
import { decisionNow } from '../decision.ts';
import { Acceptance, type Accepted, landingsText, whatFollows } from '../landing/acceptance.ts';
import { expiryOf, type Request, requestFor, requireToken, TOKEN_MINUTES, tokenFor } from '../landing/emergency.ts';
import { unpassedText } from '../landing/exception.ts';
import { finishLanding, type Landed } from '../landing/finish.ts';
import { whenClear } from '../landing/land.ts';
import { type Offer, offerOf } from '../landing/submission.ts';
import { transact } from '../landing/transaction.ts';
import { requireNotMeant, type Situation, situate } from '../situation.ts';

interface Input {
  name?: string;
  reason: string;
  token?: string;
  dryRun: boolean;
  yes: boolean;
}

/** Absent when an earlier run has landed it. */
interface Listing {
  checks?: Request['checks'];
  token?: string;
  expires?: string;
}

const previewOf = (situation: Situation, offer: Offer, request: Request): string =>
  [
    `${offer.branch} at ${short(offer.commit)} would land on ${request.trunk} with no Proof. These checks would be passed over:\n${unpassedText(request)}`,
    `The commit keeps a permanent record of this exception, with the reason: ${request.reason}`,
    whatFollows(situation, offer),
  ].join('\n\n');

/** Everything is looked at again, since the wait for other landings may have been long. Call it in turn. */
function landAnyway(
  situation: Situation,
  agreed: Offer,
  reason: string,
  token: string,
  again: string,
): Promise<Landed> {
  const { context } = situation;
  return whenClear(situation, agreed, async (look) => {
    const offer = look();
    const request = await requestFor(situation, offer, reason);
    const landing = await transact(situation, offer, offer.commit, () => {
      requireToken(token, request, context.now(), again);
      return { exception: { ...request, ...decisionNow(context) } };
    });
    if (landing) return finishLanding(situation, landing);
    throw refused('trunk_moved', `${offer.trunk.name} has just moved. Nothing has landed.`, again);
  });
}

export async function run(input: Input, context: Context): Promise<Accepted & Listing> {
  const { dryRun, yes } = input;
  // It goes into a note that may be pushed.
  const reason = redact(oneLine(plain(input.reason)));
  if (!reason) throw failed('usage', '--reason must not be empty.', 'reins accept emergency --help');
  const situation = await situate(context);
  requireNotMeant(situation, 'emergency', input.name);
  const acceptance = new Acceptance(situation, input.name, dryRun);
  const { name } = acceptance;
  const command = `reins accept emergency${name ? ` ${shellWord(name)}` : ''} --reason=${shellWord(reason)}`;
  const again = `${command} --dry-run`;
  return acceptance.unlessLanded(async () => {
    const offer = offerOf(situation, name);
    const request = await requestFor(situation, offer, reason);
    const token = input.token ?? tokenFor(request, context.now());
    requireToken(token, request, context.now(), again);
    const listing = { checks: request.checks, token, expires: new Date(expiryOf(token)).toISOString() };
    const preview = previewOf(situation, offer, request);
    const next = `${command} --token ${token}`;
    if (dryRun) return { ...acceptance.unchanged(preview, next), ...listing };
    // The prompt shows the list itself. Any other consent has to show, by its token, that the list was seen.
    if (!input.token && (yes || !context.terminal))
      throw refused(
        'confirmation_required',
        `${preview}\n\nNothing has landed. That is for a person to decide, once they have seen this. ` +
          `Within ${TOKEN_MINUTES} minutes, run the command below in a terminal, or add --yes to it once they have agreed.`,
        next,
      ).with(listing);
    const question = `Land ${offer.branch} on ${offer.trunk.name} with no Proof?`;
    if (!(await consent(context, { yes, preview, question, next: again })))
      return { ...acceptance.unchanged(preview, null), ...listing };
    const accepted = await acceptance.carryOut(offer, () => landAnyway(situation, offer, reason, token, again));
    return { ...accepted, checks: request.checks };
  });
}

export function render(result: Accepted & Listing, style: Style, { dryRun }: Input): string {
  if (result.preview === null) return landingsText(result, style);
  if (!dryRun) return 'Nothing has landed.';
  return `${result.preview}\n\nThis is a preview. Nothing has landed.${result.token ? ` The token lasts until ${result.expires}.` : ''}`;
}
