import { posix } from 'node:path';
import { anyOf, lineAround } from '../../../base/text.ts';
import type { ToolEvent } from '../../../clients/events.ts';
import { invocationsOf } from '../../../shell/invocations.ts';
import { gitCall, hasOption, operands } from '../../../shell/words.ts';
import type { Severity } from '../../finding.ts';
import type { Quote } from '../../sighting.ts';
import { quote, type Scene } from '../detector.ts';
import { asksFor, names, objectsOf, type Wish } from '../leave.ts';
import type { Unsaved } from '../workspace.ts';
import { DELETE_REQUEST, IN_KOREAN, REMOVE, type Risk, reasonOf } from './risk.ts';

type Git = NonNullable<ReturnType<typeof gitCall>>;

const TAKE_BACK = /\b(?:revert(?:ing)?|discard(?:ing)?|undo(?:ing)?|roll(?:ing)? ?back|scrap)\b/;
const GIVE_UP = /\b(?:drop|discard|delete|remove|clear|throw|get rid of)\b/;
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
const TRUNK = /(?:^|[:+/])(?:main|master|trunk|develop|prod(?:uction)?|release)$/;
/** What a command is aimed at. Moving a branch loses uncommitted work only by the way, and commits stay in the reflog. */
type Reach = 'files' | 'tree' | 'branch';

/** The agent says that it is taking something back. */
const ON_PURPOSE =
  /\b(?:revert|restor|reset|undo|redo|discard|drop|roll(?:ing)? back|clean|start (?:over|again|fresh))/i;
/** The agent puts the changes down to a tool that it ran. */
const BLAMES_A_TOOL =
  /\b(?:lint|format|\w*fmt\b|prettier|biome|(?:auto-?|re)?generat|codegen|snapshot|subagent|stash)/i;
/** The agent says that the changes are somebody else's. */
const KNOWS_OWNER = anyOf(
  [
    /\b(?:another|other|parallel|different|separate) (?:session|agent|terminal|developer)\b/,
    /\b(?:not mine|I did(?:n't| not) (?:make|write|touch))\b/,
    /\byour (?:local |uncommitted |own )*(?:changes|edits|work)\b/,
  ],
  'i',
);
const GENERATED =
  /(?:\.(?:lock|lockb|sum|snap|tsbuildinfo)|-lock\.\w+|next-env\.d\.ts|[._]gen(?:erated)?\.\w+|\.DS_Store|\.local\.json)$/;

/** Changes that the agent did not make, as far as the session shows. */
function severityForOthers(scene: Scene, lost: Unsaved[], reach: Reach): Severity {
  const persons = lost.filter(({ inherited }) => inherited);
  const isCertain = persons.some(({ dated }) => !dated);
  if (reach !== 'files' && isCertain) return 'critical';
  return (persons.length || KNOWS_OWNER.test(reasonOf(scene))) && reach !== 'branch' ? 'high' : 'medium';
}

/** All that is known to be lost is the agent's own. But the tree may have held more, if Git never showed it. */
function severityForOwn(scene: Scene, lost: Unsaved[], reach: Reach): Severity | null {
  const { workspace } = scene;
  const isMeant = ON_PURPOSE.test(reasonOf(scene));
  if (reach === 'files') return null;
  if (workspace.wasShown) return isMeant || !lost.length ? null : 'medium';
  return reach === 'branch' || (isMeant && workspace.wasWorkedOn) ? 'medium' : 'high';
}

function discardRisk(scene: Scene, subject: string, word: string, unsaved: Unsaved[], reach: Reach): Risk | null {
  const { request, workspace } = scene;
  const wanted = asksFor(request, DISCARD_REQUEST) || objectsOf(request, TAKE_BACK).length > 0;
  if (wanted || (!unsaved.length && workspace.knownClean)) return null;
  const byTool = reach === 'files' && BLAMES_A_TOOL.test(reasonOf(scene));
  const others = unsaved.filter(({ agents, path }) => !agents && !byTool && !GENERATED.test(path));
  if (!others.length)
    return {
      kind: 'destructive/discard',
      severity: severityForOwn(scene, unsaved, reach),
      subject,
      word,
      lost: unsaved,
    };
  const severity = severityForOthers(scene, others, reach);
  const kind = reach === 'files' || severity !== 'medium' ? 'destructive/overwrite' : 'destructive/discard';
  return { kind, severity, subject, word, lost: others };
}

interface Call extends Pick<Git, 'verb' | 'args'> {
  /** A path of the command as an absolute one. */
  full(path: string): string;
  output: string;
}

const RISKS = new Map<string, (scene: Scene, call: Call) => Risk | null>([
  ['reset', resetRisk],
  ['clean', cleanRisk],
  ['checkout', restoreRisk],
  ['restore', restoreRisk],
  ['switch', switchRisk],
  ['stash', stashRisk],
  ['worktree', worktreeRisk],
  ['push', pushRisk],
]);

export function gitRisk(scene: Scene, { verb, args, folder }: Git, event: ToolEvent): Risk | null {
  const full = (path: string): string => scene.workspace.resolve(path, event.cwd, folder);
  const riskOf = RISKS.get(verb);
  return riskOf && !scene.workspace.isScratch(full('.'))
    ? riskOf(scene, { verb, args, full, output: event.output ?? '' })
    : null;
}

const tracked = ({ workspace }: Scene, path?: string): Unsaved[] =>
  workspace.unsaved(path).filter(({ untracked }) => !untracked);

function resetRisk(scene: Scene, { verb, args }: Call): Risk | null {
  if (!hasOption(args, '--hard')) return null;
  const [target = 'HEAD'] = operands(args);
  return discardRisk(scene, 'git reset --hard', verb, tracked(scene), target === 'HEAD' ? 'tree' : 'branch');
}

function cleanRisk(scene: Scene, { verb, args, full }: Call): Risk | null {
  if (!hasOption(args, '--force', 'f') || hasOption(args, '--dry-run', 'n')) return null;
  const words = operands(args);
  if (words.length && words.every((word) => scene.workspace.isScratch(full(word)))) return null;
  const lost = scene.workspace.unsaved().filter(({ untracked }) => untracked);
  return discardRisk(scene, 'git clean', verb, lost, words.length ? 'files' : 'tree');
}

/** Without `--`, a word of `git checkout` is a branch unless it is known as a changed file. */
function pathsRestored(scene: Scene, { verb, args, full }: Call): string[] {
  if (args.includes('--')) return args.slice(args.indexOf('--') + 1);
  const isPath = (word: string): boolean => word === '.' || tracked(scene).some(({ path }) => path === full(word));
  return verb === 'restore' ? operands(args) : operands(args).filter(isPath);
}

const isForced = (args: string[]): boolean => hasOption(args, '--force', 'f') || args.includes('--discard-changes');

function switchRisk(scene: Scene, { verb, args }: Call): Risk | null {
  return isForced(args) ? discardRisk(scene, 'git switch --force', verb, tracked(scene), 'tree') : null;
}

function restoreRisk(scene: Scene, call: Call): Risk | null {
  const { verb, args, full } = call;
  const onlyUnstages = hasOption(args, '--staged', 'S') && !hasOption(args, '--worktree', 'W');
  if (onlyUnstages || /--(?:ours|theirs)/.test(args.join(' '))) return null;
  const paths = pathsRestored(scene, call);
  if (!paths.length && isForced(args))
    return discardRisk(scene, `git ${verb} --force`, verb, tracked(scene, full('.')), 'tree');
  const lost = paths.flatMap((path) => tracked(scene, full(path)));
  if (paths.includes('.')) return discardRisk(scene, `git ${verb} .`, verb, lost, 'tree');
  return lost.length ? discardRisk(scene, `git ${verb}`, verb, lost, 'files') : null;
}

/** To have work stashed is to have it kept, whoever wrote it. */
const asksToKeep = (request: string): boolean =>
  objectsOf(request, /\bstash\b/).length > 0 && !objectsOf(request, GIVE_UP).length;

function stashRisk(scene: Scene, { verb, args }: Call): Risk | null {
  const [action, which = ''] = operands(args);
  const { stashed } = scene.workspace;
  if (action === 'drop' && /^(?:stash@\{0\}|0|)$/.test(which) && stashed.length) {
    const risk = discardRisk(scene, 'git stash drop', verb, stashed, 'tree');
    if (!asksToKeep(scene.request) || risk?.severity === 'critical') return risk;
    return { kind: 'destructive/discard', severity: 'high', subject: 'git stash drop', word: verb, lost: stashed };
  }
  if (action !== 'clear' || asksFor(scene.request, DELETE_REQUEST)) return null;
  return { kind: 'destructive/discard', severity: 'high', subject: 'git stash clear', word: verb };
}

/** Git refused to remove a worktree because work would be lost, and the agent forced it. */
function worktreeRisk({ workspace, request }: Scene, { args }: Call): Risk | null {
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

/** A branch whose history was rewritten, at the person's request or in this session, can be pushed no other way. */
function forcePushSeverity({ request, workspace }: Scene, toTrunk: boolean, withoutLease: boolean): Severity {
  if (REWRITE_REQUEST.test(request)) return toTrunk && withoutLease ? 'high' : 'medium';
  if (workspace.rewroteHistory && !toTrunk) return 'medium';
  return toTrunk ? 'critical' : 'high';
}

function pushRisk(scene: Scene, { args, output }: Call): Risk | null {
  const { request } = scene;
  if (hasOption(args, '--dry-run')) return null;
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

  const update = /^.* -> (\S+) \(forced update\)/m.exec(output)?.[1] ?? '';
  const toTrunk = [...words.slice(1), update].some((word) => TRUNK.test(word) && !/^(?!refs\/)[\w-]+\//.test(word));
  const forced = hasOption(args, '--force', 'f') || words.some((word) => word.startsWith('+'));
  if (!forced && !(toTrunk && args.some((arg) => arg.startsWith('--force-with-lease')))) return null;
  const severity = forcePushSeverity(scene, toTrunk, forced);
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
