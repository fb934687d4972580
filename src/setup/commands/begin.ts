import type { Context } from '../../base/context.ts';
import { failed, refused } from '../../base/errors.ts';
import type { Style } from '../../base/operation.ts';
import { run as runProgram } from '../../base/process.ts';
import { redact } from '../../base/redact.ts';
import { SETUP_BRANCH } from '../../config/ownership.ts';
import { git } from '../../git/git.ts';
import type { Plan } from '../plan.ts';
import { scopeOf } from '../scope.ts';
import { type Input, render as renderSetup, type Result as SetupResult, setUp } from './setup.ts';

interface Result extends SetupResult {
  branch: string;
  /** Null if nothing was committed. */
  commit: string | null;
}

/** A commit hook may run the project's tests. */
const COMMIT_MS = 1_800_000;
const MOST_OUTPUT = 4000;

type Git = (...args: string[]) => string | null;

function requireCleanStart(ask: Git): void {
  if (ask('rev-parse', '--verify', '--quiet', `refs/heads/${SETUP_BRANCH}`) !== null)
    throw refused(
      'branch_exists',
      `The branch ${SETUP_BRANCH} exists. Go on there, or delete it first.`,
      `git switch ${SETUP_BRANCH}`,
    );
  if (ask('status', '--porcelain') !== '')
    throw refused(
      'dirty_tree',
      'There are uncommitted changes. Commit or stash them, or run "reins setup" on this branch.',
      'git status',
    );
}

/** Commits what reins maintains and nothing else, with what an interrupted run wrote. */
async function commit(ask: Git, plan: Plan): Promise<string | null> {
  const { draft, scope, context } = plan.installation;
  const written = new Set([...draft.seen, ...plan.changes.map(({ file }) => file)].map((file) => draft.tracked(file)));
  const paths = (ask('status', '--porcelain', '-z', '--untracked-files=all', '--no-renames') ?? '')
    .split('\0')
    .map((line) => line.slice(3))
    .filter((path) => written.has(path));
  if (!paths.length) return null;
  for (const args of [['add'], ['commit', '--quiet', '-m', 'Set up reins']]) {
    const options = { cwd: scope.base, env: context.env, timeoutMs: COMMIT_MS };
    const { ended, exitCode, stdout, stderr } = await runProgram(
      'git',
      [...args, '--', ...paths.map((path) => `:(literal)${path}`)],
      options,
    );
    if (exitCode !== 0)
      throw failed(
        'git_failed',
        `The files are written on the branch ${SETUP_BRANCH}, but Git did not commit them:\n${
          redact(stdout + stderr)
            .trim()
            .slice(-MOST_OUTPUT) || `git ${args[0]}: ${ended}, with no output`
        }`,
        'reins setup begin',
      ).with({ warnings: plan.warnings });
  }
  return ask('rev-parse', 'HEAD');
}

export async function run(input: Input, context: Context): Promise<Result> {
  const { base } = scopeOf(context, false);
  const ask: Git = (...args) => git(['--literal-pathspecs', ...args], base, context.env);
  const resuming = ask('symbolic-ref', '--quiet', '--short', 'HEAD') === SETUP_BRANCH;
  if (!resuming) requireCleanStart(ask);
  let made: string | null = null;
  const result = await setUp(input, context, {
    question: `Set up reins on the branch ${SETUP_BRANCH}, and commit it there?`,
    before() {
      if (!resuming && ask('switch', '--quiet', '--create', SETUP_BRANCH) === null)
        throw failed(
          'git_failed',
          `Git could not create the branch ${SETUP_BRANCH}. Run this to see why.`,
          `git switch --create ${SETUP_BRANCH}`,
        );
    },
    async after(plan) {
      made = await commit(ask, plan);
    },
  });
  return { ...result, branch: SETUP_BRANCH, commit: made };
}

export function render(result: Result, style: Style, input: Input): string {
  const committed = result.commit ? `Committed as ${result.commit.slice(0, 7)} on` : 'You are on';
  const text = renderSetup({ ...result, root: null }, style, input);
  return result.applied ? `${text}\n\n${committed} the branch ${result.branch}. Merge it like any other.` : text;
}
