import { relative } from 'node:path';
import { projectAt } from '../../git/project.ts';
import { readBlocks } from '../../guards/blocks.ts';
import { activeGuards, loadGuards } from '../../guards/load.ts';
import { flaggedByPonder } from '../../ponder/index.ts';
import { homeOf } from '../checkouts.ts';
import type { Receipt } from '../gate/receipt.ts';
import { approvedExceptions } from '../guard-check.ts';
import type { Subject } from '../subject.ts';
import { changesBetween, pathsOf } from './changes.ts';
import { noSessions, sessionsBehind } from './sessions.ts';
import { sharedGuardsAt } from './shared-guards.ts';
import { countByPath, testsLost } from './tests.ts';
import { type Workplace, workplaceOf } from './workplace.ts';

/** The weight that ponder gives a `must` finding. */
const MUST = 1;

/** An audit may be in the task's worktree or in the main checkout. One that is committed is in both. */
async function mustFindings(
  { context, worktree }: Subject,
  changed: Set<string>,
  onUnreadable: () => void,
): Promise<Receipt['findings']> {
  const found = new Map<string, string>();
  for (const root of new Set([worktree.root, homeOf(worktree).root]))
    for (const { path: file, title, weight } of await flaggedByPonder({ ...context, cwd: root }, onUnreadable)) {
      const path = relative(root, file);
      if (weight >= MUST && changed.has(path)) found.set(`${path}\n${title}`, path);
    }
  return countByPath([...found.values()]);
}

/** The guards that were there for the agents: the person's own, the checkout's and the trunk's. */
function guardCounts({ context, worktree, trunk }: Subject): Pick<Receipt['guards'], 'inForce' | 'broken'> {
  const now = context.now();
  const local = loadGuards(context, { ...projectAt(worktree.root, context.env), root: worktree.root }, now);
  const theirs = sharedGuardsAt(worktree, trunk.commit, now);
  const broken = [
    ...local.problems.map(({ path }) => relative(worktree.root, path)),
    ...theirs.problems.map(({ path }) => path),
  ];
  return {
    inForce: activeGuards({ guards: [...local.guards, ...theirs.guards] }).length,
    broken: new Set(broken).size,
  };
}

/** The files of guards that were enforced when the branch left the trunk, and would not be after it. */
function guardsLost({ context, worktree, commit }: Subject, base: string): string[] {
  const activeAt = (at: string): ReturnType<typeof activeGuards> =>
    activeGuards(sharedGuardsAt(worktree, at, context.now()));
  const before = activeAt(base);
  const kept = new Set((before.length ? activeAt(commit) : []).map(({ id }) => id));
  return before.flatMap(({ id, path }) => (kept.has(id) ? [] : path));
}

/** What the branch's sessions, diff, guards and audits show. A part that cannot be read is named, and fails nothing. */
export async function receiptFor(subject: Subject): Promise<Receipt | undefined> {
  const { context, worktree, commit, trunk, submitted } = subject;
  // The sessions worked on the branch, not on its merge.
  if (submitted) return submitted.receipt;
  const incomplete = new Set<Receipt['incomplete'][number]>();
  async function orElse<T>(part: Receipt['incomplete'][number], empty: T, read: () => T | Promise<T>): Promise<T> {
    try {
      return await read();
    } catch {
      incomplete.add(part);
      return empty;
    }
  }

  const base = worktree.ask(['merge-base', trunk.commit, commit]);
  const changes = base ? await orElse('tests', [], () => changesBetween(worktree, base, commit)) : [];
  const changed = changes.flatMap(pathsOf);
  const { whole, ...tests } = await orElse('tests', { deleted: [], skipped: [], whole: true }, () =>
    testsLost(worktree, changes),
  );
  if (!base || !whole) incomplete.add('tests');

  // A commit that is on the trunk has no branch behind it.
  const place: Workplace | null =
    base === commit ? null : await orElse('history', null, () => workplaceOf(subject, base ?? commit, changed));
  const behind = place
    ? await orElse('history', noSessions(true), () => sessionsBehind(context, place))
    : noSessions(true);
  if (!behind.whole) incomplete.add('history');

  const blocks = await orElse('guards', 0, () => {
    if (!place || !behind.ids.size) return 0;
    const { entries, warnings } = readBlocks(context);
    if (warnings.length) incomplete.add('guards');
    return entries.filter(
      ({ client, session, time, action }) =>
        action !== 'warn' && behind.ids.has(`${client}:${session}`) && place.during(time),
    ).length;
  });
  const guards = {
    ...(await orElse('guards', { inForce: 0, broken: 0 }, () => guardCounts(subject))),
    blocks,
    changed: await orElse('guards', [], () => (base ? guardsLost(subject, base) : [])),
    approved: await orElse('guards', [], () => approvedExceptions(subject)),
  };
  const findings = changed.length ? await mustFindings(subject, new Set(changed), () => incomplete.add('audits')) : [];
  return { sessions: behind.sessions, claims: behind.claims, tests, guards, findings, incomplete: [...incomplete] };
}
