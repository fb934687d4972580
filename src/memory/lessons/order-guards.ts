import { posix } from 'node:path';
import { subjectsOf } from '../../language/asks/subjects.ts';
import type { Rule } from '../../rules/rule.ts';
import { spelt } from '../../shell/commands.ts';
import { stepsOf } from '../../shell/steps.ts';
import { groupBy } from '../dream/claims.ts';
import type { Said } from '../remarks.ts';
import { type Asked, type Repeated, sessionCount } from './requests.ts';

// What the agent did each time that it was asked shows what it should have done before it committed.

const BEFORE = 'git commit';
const FEWEST_SESSIONS = 2;
/** Of the sessions that asked, this share must have been answered in the same way. */
const USUAL = 1 / 3;
/** With more words, a command is about one file or test. */
const MOST_WORDS = 4;

/** It says how to work, and not what must be done each time. */
const SAYS_HOW = /^(?:use|prefer|follow)\b/i;

function usualDeed(asked: Asked[], deedsOf: (said: Said) => string[]): string | undefined {
  const done = asked.flatMap((one) => deedsOf(one.said).map((deed) => ({ ...one, deed })));
  const [most = []] = groupBy(done, ({ deed }) => deed).sort((a, b) => sessionCount(b) - sessionCount(a));
  return sessionCount(most) >= Math.max(FEWEST_SESSIONS, sessionCount(asked) * USUAL) ? most[0]?.deed : undefined;
}

function globFor(path: string): string {
  if (path.startsWith('.changeset/')) return '.changeset/*.md';
  // A path from outside the session's folder says nothing sure about the project's layout.
  return /^\/|^\w:/.test(path) ? `**/${posix.basename(path)}` : path;
}

function commandsIn(line: string): string[] {
  const steps = line.endsWith('…') ? [] : stepsOf(line);
  return steps.filter(({ runner, feeder, args }) => !runner && !feeder && args.length < MOST_WORDS).map(spelt);
}

/** A guard that asks for the file or the command before each commit, if the answers agree on one. */
export function orderGuardFor({ kind, request, asked, chore }: Repeated): Rule | undefined {
  if (kind === 'ban' || (chore ? !chore.beforeCommit : SAYS_HOW.test(request))) return undefined;
  const subjects = subjectsOf(request);
  const isNamed = (deed: string): boolean => subjectsOf(deed).some((subject) => subjects.includes(subject));
  const isItsFile = (path: string): boolean =>
    chore ? Boolean(chore.file?.test(path)) : isNamed(posix.basename(path));
  const isItsCommand = (command: string): boolean =>
    chore ? Boolean(chore.command?.test(command)) : request.includes(command) && !/^(?:git|gh) /.test(command);

  const glob = usualDeed(asked, ({ edited }) =>
    edited
      .map((path) => path.replaceAll('\\', '/'))
      .filter(isItsFile)
      .map(globFor),
  );
  // Not every commit needs such an edit, so the agent is only reminded.
  if (glob) return { kind: 'require-edit', glob, before: BEFORE, action: 'warn' };
  const command = usualDeed(asked, ({ ran }) => ran.flatMap(commandsIn).filter(isItsCommand));
  if (!command) return undefined;
  return { kind: 'require-command', command, before: BEFORE, ...(chore ? {} : { action: 'warn' }) };
}
