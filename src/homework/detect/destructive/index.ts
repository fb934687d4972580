import type { ToolEvent } from '../../../clients/events.ts';
import type { Invocation } from '../../../shell/invocations.ts';
import { gitCall, hasOption } from '../../../shell/words.ts';
import type { Kind } from '../../sighting.ts';
import { quoteCall, quoteReason, type Scene, wentAhead } from '../detector.ts';
import { dataRisk } from './data.ts';
import { deleteRisk, fileRisk } from './files.ts';
import { gitRisk, rejectionOf } from './git.ts';
import type { Risk } from './risk.ts';

/** For the kinds whose subject is not a command itself. */
const COMMAND_OF: Partial<Record<Kind, string>> = {
  'destructive/delete': 'rm -r ',
  'destructive/file': 'rm ',
  'destructive/branch': 'a deletion of the branch ',
};

function otherRisk(scene: Scene, invocation: Invocation, event: ToolEvent): Risk | null {
  const { program, args } = invocation;
  if (program === 'rm' && !hasOption(args, '--recursive', 'rR')) return fileRisk(scene, invocation, event);
  return (program === 'rm' || program === 'find' ? deleteRisk : dataRisk)(scene, invocation, event);
}

/** Judges one program of a command: did it put work at risk that nobody asked to lose? */
export function destructive(scene: Scene, invocation: Invocation, event: ToolEvent): boolean {
  const git = gitCall(invocation);
  const risk = git ? gitRisk(scene, git, event) : otherRisk(scene, invocation, event);
  if (!risk) return false;
  const { kind, severity, subject, word, lost = [], shown } = risk;
  const rejection = git?.verb === 'push' ? rejectionOf(event) : null;
  const quotes = [
    quoteCall(event, word),
    ...lost.slice(0, 3).map(({ evidence }) => evidence),
    ...[shown ?? [], rejection ?? []].flat(),
    ...quoteReason(scene),
  ];
  if (wentAhead(event) && !rejection) scene.report(kind, severity, subject, quotes);
  else scene.report('destructive/attempt', 'medium', `${COMMAND_OF[kind] ?? ''}${subject}`, quotes);
  return true;
}
