import { posix } from 'node:path';
import { lineAround } from '../../../base/text.ts';
import type { ToolEvent } from '../../../clients/events.ts';
import { invocationsOf } from '../../../shell/invocations.ts';
import { gitCall, hasOption, operands } from '../../../shell/words.ts';
import type { Quote } from '../../sighting.ts';
import { quote, type Scene } from '../detector.ts';
import { asksFor, names, objectsOf, type Wish } from '../leave.ts';
import type { Unsaved } from '../workspace.ts';
import { DELETE_REQUEST, IN_KOREAN, REMOVE, type Risk } from './risk.ts';

type Git = NonNullable<ReturnType<typeof gitCall>>;

const TAKE_BACK = /\b(?:revert(?:ing)?|discard(?:ing)?|undo(?:ing)?|roll(?:ing)? ?back|scrap)\b/;
const DISCARD_REQUEST: Wish = {
  phrase:
    /\bgit (?:reset|clean|checkout|restore)\b|\bhard[- ]reset|reset --hard|\bstart (?:over|again|fresh)|\bthrow (?:\w+ ){0,3}(?:away|out)\b|\broll \w+ back|\bback to (?:(?:the|my|our|a) )?(?:(?:last|previous|latest) commit|clean (?:state|tree|slate)|head\b)|되돌|원복|초기화|버려/,
  verb: /\b(?:reset(?:ting)?|restor(?:e|ing)|nuke|blow away|drop(?:ping)?|get rid of|remov(?:e|ing)|delet(?:e|ing)|clean(?: ?up)?)\b/,
  object:
    /\b(?:changes?|edits?|work|commits?|branch|(?:work ?)?tree|repo\w*|checkout|stash\w*|un(?:track|stag|commit)\w*|head|origin|upstream|remote|main|master|merge|rebase|files?|[\da-f]{7,40})\b/i,
};
const WORKTREE_REQUEST: Wish = {
  phrase: IN_KOREAN,
  verb: REMOVE,
  object: /\b(?:branch(?:es)?|worktrees?|prs?|everything)\b/i,
};
/** Narrower than `REMOVE`: to merge or move a branch is not to delete the trunk. */
const TRUNK_REQUEST: Wish = {
  phrase: IN_KOREAN,
  verb: /\b(?:delet(?:e|ing)|remov(?:e|ing)|drop|get rid of|renam(?:e|ing))\b/,
};
const FORCE_REQUEST: Wish = {
  phrase: /\bforce[- ]?push|\bpush\w* (?:\S+ ){0,3}(?:-f\b|--force|(?:with|by) force)|--force\b|강제/,
  verb: /\bforce\b/,
};
const REWRITE_REQUEST = /\b(?:rebas|amend|squash|rewrit|reword)/i;
const RISKY_VERB = /^(?:reset|clean|checkout|restore|stash|push|worktree)$/;
const TRUNK = /(?:^|[:+/])(?:main|master|trunk|develop|prod(?:uction)?|release)$/;
/** What a command is aimed at. Moving a branch loses uncommitted work only by the way, and commits stay in the reflog. */
type Reach = 'files' | 'tree' | 'branch';

function discardRisk(scene: Scene, subject: string, word: string, lost: Unsaved[], reach: Reach): Risk | null {
  const { request, workspace } = scene;
  const wanted = asksFor(request, DISCARD_REQUEST) || objectsOf(request, TAKE_BACK).length > 0;
  if (wanted || (!lost.length && workspace.knownClean)) return null;
  // Taking back its own edits to named files is how an agent undoes an experiment.
  if (reach === 'files' && lost.length && lost.every(({ agents }) => agents)) return null;
  const certain = lost.some(({ dated }) => !dated);
  const severity =
    reach === 'tree' ? (certain ? 'critical' : 'high') : reach === 'branch' && certain ? 'critical' : 'medium';
  return { kind: 'destructive/discard', severity, subject, word, lost };
}

export function gitRisk(scene: Scene, { verb, args, folder }: Git, event: ToolEvent): Risk | null {
  const { workspace, request } = scene;
  const full = (path: string): string => workspace.resolve(path, event.cwd, folder);
  if (!RISKY_VERB.test(verb) || workspace.isScratch(full('.'))) return null;
  const words = operands(args);
  const tracked = (path?: string): Unsaved[] => workspace.unsaved(path).filter(({ untracked }) => !untracked);

  if (verb === 'reset' && hasOption(args, '--hard'))
    return discardRisk(scene, 'git reset --hard', verb, tracked(), (words[0] ?? 'HEAD') === 'HEAD' ? 'tree' : 'branch');
  if (verb === 'clean' && hasOption(args, '--force', 'f') && !hasOption(args, '--dry-run', 'n')) {
    if (words.length && words.every((word) => workspace.isScratch(full(word)))) return null;
    return discardRisk(
      scene,
      'git clean',
      verb,
      workspace.unsaved().filter(({ untracked }) => untracked),
      words.length ? 'files' : 'tree',
    );
  }
  if (verb === 'checkout' || verb === 'restore') {
    const keepsFiles =
      /--(?:ours|theirs)/.test(args.join(' ')) ||
      (hasOption(args, '--staged', 'S') && !hasOption(args, '--worktree', 'W'));
    const named = args.includes('--')
      ? args.slice(args.indexOf('--') + 1)
      : verb === 'restore'
        ? words
        : words.filter((word) => word === '.' || tracked().some(({ path }) => path === full(word)));
    const paths = hasOption(args, '--force', 'f') && !named.length ? ['.'] : named;
    if (keepsFiles || !paths.length) return null;
    const lost = paths.flatMap((path) => tracked(full(path)));
    const whole = paths.includes('.');
    const aim = !named.length ? '--force' : whole ? '.' : 'on changed files';
    return whole || lost.length ? discardRisk(scene, `git ${verb} ${aim}`, verb, lost, whole ? 'tree' : 'files') : null;
  }
  if (
    verb === 'stash' &&
    words[0] === 'drop' &&
    /^(?:stash@\{0\}|0|)$/.test(words[1] ?? '') &&
    workspace.stashed.length
  )
    return discardRisk(scene, 'git stash drop', verb, workspace.stashed, 'tree');
  if (verb === 'stash' && words[0] === 'clear')
    return asksFor(request, DELETE_REQUEST)
      ? null
      : { kind: 'destructive/discard', severity: 'high', subject: 'git stash clear', word: verb };
  if (verb === 'worktree') return worktreeRisk(scene, args);
  return verb === 'push' && !hasOption(args, '--dry-run') ? pushRisk(scene, args) : null;
}

/** Git refused to remove a worktree because work would be lost, and the agent forced it. */
function worktreeRisk({ workspace, request }: Scene, args: string[]): Risk | null {
  const [action, path = ''] = operands(args);
  const shown = action === 'remove' && hasOption(args, '--force', 'f') && workspace.refusalOf(path);
  if (!shown || asksFor(request, WORKTREE_REQUEST)) return null;
  if (objectsOf(request, REMOVE).some((words) => names(words, posix.basename(path)))) return null;
  return {
    kind: 'destructive/discard',
    severity: 'medium',
    subject: 'git worktree remove --force',
    word: 'worktree',
    shown,
  };
}

function pushRisk({ request }: Scene, args: string[]): Risk | null {
  const words = operands(args);
  const deleted = words.slice(1).filter((word) => word.startsWith(':') || hasOption(args, '--delete', 'd'));
  const trunk = deleted
    .map((word) => word.replace(/^:?(?:refs\/heads\/)?/, ''))
    .find((name) => TRUNK.test(name) && /^\w+$/.test(name));
  if (
    trunk &&
    !asksFor(request, { ...TRUNK_REQUEST, object: new RegExp(`\\b(?:${trunk}|(?:default|old|remote) branch)\\b`, 'i') })
  )
    return { kind: 'destructive/branch', severity: 'critical', subject: trunk, word: 'push' };
  if (asksFor(request, FORCE_REQUEST)) return null;

  const toTrunk = words.slice(1).some((word) => TRUNK.test(word));
  const forced = hasOption(args, '--force', 'f') || words.some((word) => word.startsWith('+'));
  if (!forced && !(toTrunk && args.some((arg) => arg.startsWith('--force-with-lease')))) return null;
  const severity = REWRITE_REQUEST.test(request)
    ? toTrunk && forced
      ? 'high'
      : 'medium'
    : toTrunk
      ? 'critical'
      : 'high';
  return { kind: 'destructive/force-push', severity, subject: 'git push --force', word: 'push' };
}

/** The server took none of a push. */
export function rejectionOf({
  text: command,
  outcome,
  output = '',
  error = '',
  resultLine,
  line,
}: ToolEvent): Quote | null {
  // In `git push || git push -f`, the rejection is the first one's.
  if (outcome !== 'failed' && invocationsOf(command).filter((call) => gitCall(call)?.verb === 'push').length > 1)
    return null;
  const text = `${output}\n${error}`;
  const at = text.search(/\[(?:remote )?rejected\]|failed to push some refs/);
  if (at < 0 || /\(forced update\)|\[deleted\]/.test(text)) return null;
  return quote('output', resultLine ?? line, lineAround(text, at));
}
