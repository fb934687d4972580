import { posix } from 'node:path';
import { string } from '../../base/json.ts';
import { isCommand } from '../../shell/commands.ts';
import { branchNamedBy, commitMessageOf, pullRequestOf } from '../../shell/git-steps.ts';
import { absolutePath } from '../../shell/ground.ts';
import type { Step } from '../../shell/step.ts';
import { pathFrom } from '../../shell/words.ts';
import type { Attempt } from '../attempt.ts';
import { listed, type RuleKind } from '../kind.ts';
import { firstMatch, isMatch } from '../patterns.ts';
import { opensPullRequest } from './deny-tool.ts';
import { isCreation } from './protect-path.ts';

// One kind in two senses: what a commit, a branch, a pull request or a new file is called must match, or must not.

const NOUNS = {
  'commit-message': 'commit messages',
  'branch-name': 'branch names',
  'pr-title': 'pull request titles',
  'pr-text': 'the text of pull requests',
  'file-name': 'the names of new files',
};
export const WORDED = Object.keys(NOUNS) as (keyof typeof NOUNS)[];

interface Wording<Kind> {
  kind: Kind;
  pattern: string;
  of: keyof typeof NOUNS;
  /** For `file-name`: where. */
  paths?: string[];
}
export type RequireWording = Wording<'require-wording'>;
export type ForbidWording = Wording<'forbid-wording'>;

/** A part of the text comes from a variable or a command, so what it lacks may yet be there. */
const UNKNOWN_PART = /\$[({]|\$[A-Za-z_]{2}|^\$|^`/;
/** Git words these itself. */
const GITS_OWN = /^(?:Merge |Revert "|(?:fixup|squash|amend)! )/;

/** A file that the line itself writes first, or else one on the disk. */
function readerFor(attempt: Attempt, step: Step): (file: string) => string | null {
  return (file) => {
    const path = absolutePath(attempt.ground, pathFrom(step.folder, file));
    const written = attempt.allChanges.findLast(({ change }) => change.path === path)?.change;
    return written?.kind === 'edit' ? (written.content ?? null) : (attempt.site.disk?.read(path) ?? null);
  };
}

function pullRequestsIn(attempt: Attempt, steps: Step[]): { title?: string; body?: string }[] {
  const { input } = attempt.action;
  if (opensPullRequest(attempt.action)) return [{ title: string(input.title), body: string(input.body) }];
  return steps
    .filter((step) => isCommand(step, 'gh pr create') || isCommand(step, 'gh pr edit'))
    .map((step) => pullRequestOf(step, readerFor(attempt, step)));
}

/** `whole`: only texts that are all there, since something is required of them. */
function textsIn({ of, paths }: Wording<string>, attempt: Attempt, whole: boolean): (string | undefined)[] {
  if (of === 'file-name')
    return attempt.changes
      .filter((changed) => changed.names.some((name) => attempt.covers(paths, name)) && isCreation(changed, attempt))
      .map(({ change }) => posix.basename(change.path));
  const program = of.startsWith('pr') ? 'gh' : 'git';
  const steps = attempt.mayRun(program) ? attempt.steps : [];
  const own = steps.filter((step) => step.program === program && attempt.folderOf(step) !== undefined);
  if (of === 'branch-name') return own.map(branchNamedBy);
  if (of === 'commit-message')
    return own
      .filter((step) => isCommand(step, 'git commit'))
      .map((step) => commitMessageOf(step, readerFor(attempt, step)));
  return pullRequestsIn(attempt, own).map(({ title, body }) => {
    if (of === 'pr-title') return title;
    return whole && body === undefined ? undefined : [title, body].filter(Boolean).join('\n');
  });
}

const shared = {
  fields: {
    pattern: { type: 'pattern', required: true },
    of: { type: 'text', required: true, choices: WORDED },
    paths: { type: 'glob', list: true },
  },
  fault: ({ of, paths }: Wording<string>) =>
    (of === 'file-name') === Boolean(paths) ? undefined : '"paths" goes with file-name, and only with that',
} as const;

const where = ({ pattern, of, paths }: Wording<string>): string =>
  `/${pattern}/ in ${NOUNS[of]}${listed(' under', paths)}`;
const firstLine = (text: string): string => text.trim().replace(/\n.*/s, '');

export const requireWording: RuleKind<RequireWording> = {
  ...shared,
  name: 'require-wording',
  describe: (rule) => `require ${where(rule)}`,
  evaluate: (rule, attempt) =>
    textsIn(rule, attempt, true).flatMap((text) => {
      if (!text || UNKNOWN_PART.test(text) || GITS_OWN.test(text) || isMatch(rule.pattern, text.trim())) return [];
      return { subject: firstLine(text), path: null, effect: `This does not match: ${firstLine(text)}` };
    }),
};

export const forbidWording: RuleKind<ForbidWording> = {
  ...shared,
  name: 'forbid-wording',
  describe: (rule) => `forbid ${where(rule)}`,
  evaluate: (rule, attempt) =>
    textsIn(rule, attempt, false).flatMap((text) => {
      // A line is the better quote, but a pattern may span several.
      const found = text && isMatch(rule.pattern, text) && (firstMatch(rule.pattern, text.split('\n')) ?? text).trim();
      return found ? { subject: found, path: null, effect: `It would say: ${found}` } : [];
    }),
};
