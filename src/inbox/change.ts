import type { Context } from '../base/context.ts';
import { redact } from '../base/redact.ts';
import type { Repository } from '../git/repository.ts';
import { situate, trunkIfAny } from '../tasks/situation.ts';

const MOST_COMMITS = 50;
const MOST_FILES = 500;
const PATCH_CHARACTERS = 100_000;
/** Whatever the repository's settings say, looking at a change runs no program of theirs. */
const DIFF = ['diff', '--no-ext-diff', '--no-textconv', '--no-color', '--find-renames'];

const [ABSENT, EXECUTABLE] = ['000000', '100755'];
const SPECIAL_MODES: Record<string, string> = { 120000: 'symbolic link', 160000: 'submodule' };

export interface ChangedFile {
  path: string;
  /** Its earlier path, if it was renamed. */
  from?: string;
  /** Null for a binary file. */
  added: number | null;
  removed: number | null;
  /** What its lines do not show, such as "now executable". */
  facts: string[];
}

export interface Change {
  trunk: string | null;
  /** Newest first. The task's `ahead` says how many there are in all. */
  commits: { commit: string; subject: string }[];
  files: ChangedFile[];
  moreFiles: number;
}

/** The repository, its trunk, and where a commit left that. */
async function branchPoint(
  context: Context,
  commit: string | null,
): Promise<{ home: Repository; trunk: string | null; base: string | null }> {
  const situation = await situate(context);
  const { home, homeConfig } = situation;
  const trunk = trunkIfAny(situation, homeConfig.repository.trunk);
  return {
    home,
    trunk: trunk?.name ?? null,
    base: trunk && commit ? home.ask(['merge-base', trunk.commit, commit]) : null,
  };
}

function modeFacts(before: string, after: string): string[] {
  const [was, is] = [SPECIAL_MODES[before], SPECIAL_MODES[after]];
  if (after === ABSENT) return [was ? `deleted ${was}` : 'deleted'];
  if (before === ABSENT) return [`new ${is ?? (after === EXECUTABLE ? 'executable' : 'file')}`];
  if (before === after) return is ? [is] : [];
  if (was || is) return [`was a ${was ?? 'file'}, now a ${is ?? 'file'}`];
  return [after === EXECUTABLE ? 'now executable' : 'no longer executable'];
}

/** `:MODE MODE BLOB BLOB STATUS`, and then the path. A rename has two. */
const RAW_RECORD = /:(\d+) (\d+) \w+ \w+ (?:R\d*\0([^\0]*)|\w+)\0([^\0]*)\0/gy;
/** `ADDED REMOVED PATH`. A rename has an empty path, and then two more. */
const COUNT_RECORD = /([\d-]+)\t([\d-]+)\t(?:\0[^\0]*\0)?([^\0]*)\0/gy;

function filesBetween(home: Repository, base: string, commit: string): ChangedFile[] {
  const listing = (form: string): string => home.run([...DIFF, form, '-z', base, commit, '--']);
  const counts = new Map([...listing('--numstat').matchAll(COUNT_RECORD)].map((record) => [record[3], record]));
  const count = (text: string | undefined): number | null => (text === '-' ? null : Number(text ?? 0));
  return [...listing('--raw').matchAll(RAW_RECORD)].map(([, before = '', after = '', from, path = '']) => ({
    path,
    from,
    added: count(counts.get(path)?.[1]),
    removed: count(counts.get(path)?.[2]),
    facts: [...(from ? [`renamed from ${from}`] : []), ...modeFacts(before, after)],
  }));
}

/** What a commit would bring to the trunk. */
export async function changeOf(context: Context, commit: string | null): Promise<Change> {
  const { home, trunk, base } = await branchPoint(context, commit);
  if (!base || !commit) return { trunk, commits: [], files: [], moreFiles: 0 };
  const log = ['log', '-z', '--no-show-signature', `--max-count=${MOST_COMMITS}`, '--format=%H %s'];
  const lines = home
    .run([...log, `${base}..${commit}`, '--'])
    .split('\0')
    .filter(Boolean);
  const commits = lines.map((line) => ({
    commit: line.slice(0, line.indexOf(' ')),
    subject: redact(line.slice(line.indexOf(' ') + 1)),
  }));
  const files = filesBetween(home, base, commit);
  return { trunk, commits, files: files.slice(0, MOST_FILES), moreFiles: Math.max(0, files.length - MOST_FILES) };
}

/** The hunks of one file of that change. */
export async function patchOf(
  context: Context,
  { commit, path, from }: { commit: string; path: string; from?: string },
): Promise<{ patch: string; cut: boolean }> {
  const { home, base } = await branchPoint(context, commit);
  const paths = (from ? [from, path] : [path]).map((name) => `:(top,literal)${name}`);
  const whole = base ? home.run([...DIFF, base, commit, '--', ...paths]) : '';
  const hunks = whole.slice(whole.search(/^@@|^Binary files |(?![\s\S])/m));
  const cut = hunks.length > PATCH_CHARACTERS;
  return { patch: redact(cut ? hunks.slice(0, hunks.lastIndexOf('\n', PATCH_CHARACTERS)) : hunks), cut };
}
