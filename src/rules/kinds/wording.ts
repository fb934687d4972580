import { posix } from 'node:path';
import { string } from '../../base/json.ts';
import { isCommand } from '../../shell/commands.ts';
import { branchNamedBy, commitTextOf, pullRequestOf } from '../../shell/git-steps.ts';
import { absolutePath } from '../../shell/ground.ts';
import type { Step } from '../../shell/step.ts';
import { pathFrom } from '../../shell/words.ts';
import type { Attempt } from '../attempt.ts';
import { listed, type RuleKind } from '../kind.ts';
import { firstMatch, isMatch } from '../patterns.ts';
import { isCreation } from './protect-path.ts';

// One kind in two senses: what a commit, a branch, a pull request or a new file is called must match, or must not.

const NOUNS = {
  'commit-message': 'commit messages',
  'branch-name': 'branch names',
  'pr-title': 'pull request titles',
  'pr-text': 'the text of pull requests',
  'file-name': 'the names of new files',
};
const WORDED = Object.keys(NOUNS) as (keyof typeof NOUNS)[];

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
const UNKNOWN_PART = /\$[({A-Za-z_]|^\$|^`/;
const VERBS = /^(?:commit|ci|checkout|switch|branch|worktree|pr)$/;
const WRITES_PULL_REQUEST = /(?:create|update)_(?:pull|merge)_request$/;
/** Git words these itself. */
const GITS_OWN = /^(?:Merge |Revert "|(?:fixup|squash|amend)! )/;

/** A file as it is on the disk, or as the steps before this one leave it. */
function readerFor(attempt: Attempt, step: Step): (file: string) => string | null {
  return (file) => {
    const path = absolutePath(attempt.ground, pathFrom(attempt.pathOf(step), file));
    const before = attempt.steps.slice(0, attempt.steps.indexOf(step));
    let text = attempt.site.disk?.read(path) ?? null;
    for (const { change, step: writer } of attempt.allChanges) {
      if (change.path !== path || !writer || !before.includes(writer)) continue;
      const { content = null, added = '' } = change.kind === 'edit' ? change : {};
      text = text && added && writer.outputs.some(({ appends }) => appends) ? `${text.trimEnd()}\n${added}` : content;
    }
    return text;
  };
}

/** A local copy of a remote's branch was named by whoever made that. */
function newBranchOf(step: Step): string | undefined {
  const name = branchNamedBy(step);
  return step.args.some((arg) => arg === `origin/${name}` || arg === `upstream/${name}`) ? undefined : name;
}

function pullRequestsIn(attempt: Attempt, steps: Step[]): { title?: string; body?: string }[] {
  const { tool, input } = attempt.action;
  if (WRITES_PULL_REQUEST.test(tool))
    return [{ title: string(input.title), body: string(input.body ?? input.description) || undefined }];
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
  const isAbout = (step: Step): boolean => step.program === program && step.args.some((arg) => VERBS.test(arg));
  const own = steps.filter((step) => isAbout(step) && attempt.folderOf(step) !== undefined);
  if (of === 'branch-name') return own.map(newBranchOf);
  if (of === 'commit-message')
    return own
      .filter((step) => isCommand(step, 'git commit'))
      .map((step) => commitTextOf(step, readerFor(attempt, step)))
      .map(({ message, trailers }) =>
        whole && !message ? undefined : [message, trailers].filter(Boolean).join('\n\n'),
      );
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
