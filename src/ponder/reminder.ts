import type { Context } from '../base/context.ts';
import { plural } from '../base/text.ts';
import { owedStep } from './next.ts';
import type { Audit } from './store/audit.ts';
import { Catalogue } from './store/catalogue.ts';
import { isSlug } from './store/create.ts';

const MOST_SHOWN = 3;
const LONGEST_NAME = 64;

function lineFor(audit: Audit, context: Context): string {
  const { pass, maxPasses } = audit.session;
  const { phase, command } = owedStep(audit, context);
  return `- Pass ${pass} of ${maxPasses} owes ${phase}: ${command}`;
}

/**
 * An agent takes this as the user's own setup speaking, and the files may have come with a clone. So it holds no
 * stored text: only numbers, the protocol's fixed words, and a folder's name if that is a short slug.
 */
function describeOpenAudits(context: Context): string {
  const open = new Catalogue(context).local().filter(({ session }) => session.status === 'open');
  if (!open.length) return '';
  const shown = open.filter(({ slug }) => isSlug(slug) && slug.length <= LONGEST_NAME).slice(0, MOST_SHOWN);
  return [
    `This project has ${plural(open.length, 'open audit')}. If asked to go on, run "reins ponder status"; do not start over.`,
    ...shown.map((audit) => lineFor(audit, context)),
    ...(shown.length < open.length ? [`- ${open.length - shown.length} more: reins ponder list`] : []),
  ].join('\n');
}

export function reminder(context: Context): string {
  try {
    return describeOpenAudits(context);
  } catch {
    return ''; // "ponder doctor" names the damage. It must not stop a session from starting.
  }
}
