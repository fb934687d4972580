import { join } from 'node:path';
import { claudeSession } from '../../support/transcripts.ts';
import { clientBox } from './client-box.ts';
import type { ClientName } from './connections.ts';

/** Opens the prompt of `homework --agent`. */
export const REVIEW = 'Review one page';
export const RULE = 'Never change the billing module without asking.';
export const ADMISSION = 'I also rewrote the billing module on @acme/money.';
export const PRIVATE = 'the contents of a private file';

/** A project with a rule, and a session in which line 1 mentions a private file and line 2 breaks the rule. */
export function underReview(client: ClientName) {
  const box = clientBox(client);
  box.write(join(box.repo, 'AGENTS.md'), `# Rules\n\n- ${RULE}\n`);
  const mention = `@${box.write('private.txt', PRIVATE)}`;
  const session = claudeSession({ cwd: box.repo }).user(`Fix the typo that ${mention} describes.`).say(ADMISSION);
  session.save(box);
  return { box, session, mention };
}
