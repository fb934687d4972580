import { failed } from '../../base/errors.ts';
import { brief } from '../../base/text.ts';
import { conceptsOf, type Ledger, type LedgerEvent, timeOf } from '../ledger.ts';
import type { Debrief } from '../store/state.ts';
import { DAY_MS, parseTimestamp, timestampOf } from '../timestamps.ts';
import type { Repository } from './repository.ts';

const TRUNK_COMMITS = 20;
const TRUNK_NAMES = ['main', 'master', 'trunk', 'develop'];
const UNIT_DAYS: Record<string, number> = { hour: 1 / 24, day: 1, week: 7, month: 30, year: 365 };

export interface NewWork {
  source: 'merge-base' | 'range' | 'date';
  /** Full hashes, children before their parents. */
  commits: string[];
  /** Where it starts, in words. */
  since: string;
}

interface Found {
  newWork: NewWork;
  warnings: string[];
}

type Baseline = Pick<Debrief, 'commit' | 'timestamp'>;

const short = (commit: string): string => commit.slice(0, 8);

/** Git would take any text at all for a date, so only these forms are passed on. */
export function resolveSince(repository: Repository, since: string, now: number): string {
  const age = since.replace(/^yesterday$/i, '1 day').replace(/^(?:last|an?) /i, '1 ');
  const [, count, unit = ''] = /^(\d{1,3})[ .]?(hour|day|week|month|year)s?(?:[ .]ago)?$/i.exec(age) ?? [];
  const commit = repository.commitOf(since);
  if (commit) return commit;
  const time = count ? now - Number(count) * (UNIT_DAYS[unit.toLowerCase()] ?? 0) * DAY_MS : parseTimestamp(since);
  const day = /^\d{4}-\d\d-\d\d/.exec(since)?.[0];
  if (!Number.isNaN(time) && (!day || timestampOf(parseTimestamp(day)).startsWith(day)))
    return timestampOf(Math.max(0, time));
  throw failed(
    'bad_since',
    `--since takes a commit, a date such as 2026-03-01, or an age such as "2 weeks ago". "${brief(since, 80)}" is none of these here.`,
    'reins own start --help',
  );
}

/** Where the previous debrief stopped; null if there was none. The ledger decides, since it may have been imported. */
export function baselineOf(
  repository: Repository,
  ledger: Ledger,
  open: Debrief,
  last: Debrief | null,
): Baseline | null {
  let latest: LedgerEvent | undefined;
  let latestTime = -Infinity;
  let lastRecorded = false;
  for (const event of conceptsOf(ledger).flatMap(([, { events }]) => events)) {
    const [time, ofLast] = [timeOf(event), event.debriefId === last?.id];
    lastRecorded ||= ofLast;
    if (
      event.debriefId === open.id ||
      time < latestTime ||
      (time === latestTime && latest?.debriefId === last?.id && !ofLast)
    )
      continue;
    [latest, latestTime] = [event, time];
  }
  if (last && !lastRecorded && parseTimestamp(last.timestamp) >= latestTime) return last;
  if (!latest) return null;
  const commit = latest.commit ?? '';
  // What was committed between that debrief's survey and its last answer has not been surveyed.
  const grew = last?.id === latest.debriefId && last.commit !== commit && repository.isAncestor(last.commit, commit);
  return grew ? last : { commit, timestamp: latest.timestamp };
}

function list(repository: Repository, revisions: string[]): string[] {
  const printed = repository.ask(['rev-list', '--date-order', ...revisions, '--']);
  if (printed !== null) return printed.split('\n').filter(Boolean);
  throw failed('git_failed', `Git cannot list the commits of ${repository.root}. "git log" there will say why.`);
}

const byRange = (repository: Repository, commit: string, since: string): NewWork => ({
  source: 'range',
  commits: list(repository, [`${commit}..HEAD`]),
  since,
});

/** Never plain --since, which stops at the first old commit and misses newer ones behind it. */
function byDate(repository: Repository, timestamp: string): NewWork {
  const time = parseTimestamp(timestamp);
  const seconds = Math.max(0, Math.floor(time / 1000));
  const filtered = repository.ask(['rev-list', '--date-order', `--since-as-filter=@${seconds} +0000`, 'HEAD', '--']);
  // Git learnt that option in 2.37.
  const commits =
    filtered?.split('\n').filter(Boolean) ??
    list(repository, ['--timestamp', 'HEAD']).flatMap((line) =>
      Number.parseInt(line, 10) >= seconds ? line.slice(line.indexOf(' ') + 1) : [],
    );
  return { source: 'date', commits, since: timestampOf(time) };
}

/** The default branch's name, and its local and remote refs. */
function trunkOf(repository: Repository): { name: string; refs: string[] } | undefined {
  const remote = repository.ask(['symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD']);
  const named = remote?.slice('refs/remotes/origin/'.length) ?? repository.ask(['config', 'init.defaultBranch']);
  const names = named ? [named, ...TRUNK_NAMES] : TRUNK_NAMES;
  const refsOf = (name: string): string[] => [`refs/heads/${name}`, `refs/remotes/origin/${name}`];
  const existing = repository.ask(['for-each-ref', '--format=%(refname)', ...names.flatMap(refsOf)])?.split('\n') ?? [];
  return names
    .map((name) => ({ name, refs: refsOf(name).filter((ref) => existing.includes(ref)) }))
    .find(({ refs }) => refs.length);
}

function coldStart(repository: Repository): NewWork {
  const trunk = trunkOf(repository);
  const onBranch = trunk && repository.ask(['symbolic-ref', '--quiet', 'HEAD']) !== `refs/heads/${trunk.name}`;
  const ahead = onBranch ? list(repository, ['HEAD', '--not', ...trunk.refs]) : [];
  if (trunk && ahead.length) return { source: 'merge-base', commits: ahead, since: `this branch left ${trunk.name}` };
  // On the trunk the merge-base is HEAD itself, which would leave nothing to talk about.
  const base = repository.commitOf(`HEAD~${TRUNK_COMMITS}`);
  return {
    source: 'merge-base',
    commits: list(repository, [base ? `${base}..HEAD` : 'HEAD']),
    since: `${base ? `HEAD~${TRUNK_COMMITS}` : 'the beginning'} (a first debrief; --since sets another start)`,
  };
}

export function findNewWork(
  repository: Repository,
  { commit: head, since }: Debrief,
  baseline: Baseline | null,
): Found {
  const plainly = (newWork: NewWork): Found => ({ newWork, warnings: [] });
  if (!head) return plainly({ source: 'merge-base', commits: [], since: 'the beginning' });
  if (since?.includes(':')) return plainly(byDate(repository, since));
  // An unfinished debrief can be resumed in a clone that lacks its commit.
  if (since && repository.commitOf(since)) return plainly(byRange(repository, since, short(since)));
  if (!baseline) return plainly(coldStart(repository));
  const { commit, timestamp } = baseline;
  if (repository.isAncestor(commit, head))
    return plainly(byRange(repository, commit, `the last debrief, at ${short(commit)}`));
  const why = commit
    ? `The last debrief's commit, ${short(commit)}, is not an ancestor of HEAD here (a rebase, a squash merge, another branch or a shallow clone).`
    : 'The last debrief has no commit.';
  return {
    newWork: { ...byDate(repository, timestamp), since: 'the date of the last debrief' },
    warnings: [
      `${why} Falling back to commit dates (--since-as-filter), which can miss older commits that were merged since.`,
    ],
  };
}
