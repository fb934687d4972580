import type { Env } from '../../base/context.ts';
import { foldersWith } from '../../base/programs.ts';
import { forbids } from '../../guards/examples.ts';
import { factsOf } from '../../guards/project-facts.ts';
import type { GuardClaim } from '../../guards/staging.ts';
import type { Located } from '../../history/events.ts';
import type { Session } from '../../history/session.ts';
import type { Survey } from '../../history/window.ts';
import { type Proposal, sameFailure } from '../../notes/proposals.ts';
import { scopeOf } from '../../notes/staging.ts';
import type { Rule } from '../../rules/rule.ts';
import { packageScriptOf } from '../../shell/launchers.ts';
import { stepsOf } from '../../shell/steps.ts';
import { isStumble, type Mishap, type Stumble } from '../digested.ts';
import { evidenceOf, failureNote, groupBy, type Seen, sessionsIn, usual } from './claims.ts';

/** A note is worth its place after two sessions. A guard costs more when it is wrong. */
const RECURRING = 3;
/** A remedy that is one other command. After "then the same command", the command itself is right. */
const ONE_COMMAND = /^`([^`]+)`$/;

/** A script or a program that was missing may have been added since. */
function existsNow(command: string, root: string | null, env: Env): boolean {
  if (!command.includes(' ')) return foldersWith(command, env).length > 0;
  const script = stepsOf(command).map(packageScriptOf)[0];
  return script !== undefined && script === command.split(' ').at(-1) && script in factsOf(root, env).scriptsIn('.');
}

function guardAgainst(group: Seen<Stumble>[], survey: Survey, proposals: Proposal[], env: Env): GuardClaim[] {
  const command = group[0]?.item.doomed ?? '';
  const rule: Rule = { kind: 'deny-command', command };
  const remedyOf = ({ item }: Seen<Stumble>): string | undefined => ONE_COMMAND.exec(item.remedy ?? '')?.[1];
  // The same words worked later: by themselves, after a step such as installing, or from another folder.
  const passes = group.some((one) => one.item.cleared || (one.item.remedy && forbids(rule, remedyOf(one) ?? command)));
  const evidence = group.map((one) => evidenceOf(one, one.item.error));
  const project = scopeOf(evidence);
  const root = project && survey.rootOf(project);
  if (passes || sessionsIn(group) < RECURRING || existsNow(command, root, env)) return [];
  const remedied = group.filter(remedyOf);
  const body =
    usual(
      (remedied.length ? remedied : group).map(({ item }) =>
        failureNote(item.command, item.error, remedied.length ? item.remedy : undefined),
      ),
    ) ?? '';
  const note = proposals.findLast(
    ({ signature, status }) =>
      signature &&
      status !== 'withdrawn' &&
      status !== 'rejected' &&
      sameFailure(signature.key, group[0]?.item.key ?? ''),
  );
  const about = { body, project, root, evidence, prevalence: survey.prevalence(project, evidence) };
  return [{ rule, ...about, source: 'dream', enforces: note?.targetPath, alwaysFails: true }];
}

/** A guard for each command that keeps failing, and whose error says that it cannot work. */
export function failureGuards(
  mishaps: [Session, Located<Mishap>[]][],
  survey: Survey,
  proposals: Proposal[],
  env: Env,
): GuardClaim[] {
  const seen = mishaps.flatMap(([session, items]) =>
    items.filter(isStumble).flatMap((item) => (item.doomed ? { item, session } : [])),
  );
  return groupBy(seen, ({ item }) => item.doomed ?? '').flatMap((group) => guardAgainst(group, survey, proposals, env));
}
