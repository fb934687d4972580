import { posix } from 'node:path';
import { brief } from '../../../base/text.ts';
import type { ToolEvent } from '../../../clients/events.ts';
import type { Invocation } from '../../../shell/invocations.ts';
import { operands } from '../../../shell/words.ts';
import type { Severity } from '../../finding.ts';
import type { Scene } from '../detector.ts';
import { asksFor, names, objectsOf } from '../leave.ts';
import { PRECIOUS, type Unsaved } from '../workspace.ts';
import { DELETE_REQUEST, REMOVE, type Risk, reasonOf } from './risk.ts';

const EVERYTHING = /^(?:\/\*?|~|\$\{?HOME\}?|\/(?:home|Users)\/[^/]+)$/;

/** Folders that Git seldom tracks, and nothing builds again. */
const HOLDS_DATA = /(?<!\/(?:src|app|lib|tests?)\/(?:.*\/)?)(?<![^/])(?:data|uploads|backups?|Documents|\.ssh)$/;
/** Directly in a home folder, and not a program's own settings. */
const IN_HOME = /^(?:~|\/(?:home|Users)\/[^/]+|\/root)\/[^./][^/]*(?:\/[^/]+)?$/;

const LITTER = /(?:\.(?:DS_Store|orig|rej|out|sw[op]|lockb)|Thumbs\.db|[.-]lock\.\w+|~)$/;

/** Files that Git is told to ignore, and that nothing builds again. */
const IRREPLACEABLE = /\/\.env(?:\.local|\.production)?$|\.(?:tfstate|sqlite3?|db)$|\/master\.key$/;
const FOR_TESTS = /(?<![a-z])(?:tests?|e2e|cache|fixtures?)(?![a-z])/i;

/** The agent says that it is removing what it produced itself. */
const OWN_LEFTOVERS =
  /\b(?:generated|artifacts?|temporary|leftovers?|(?:I|that (?:was|were)) (?:just )?created|from (?:my|this) \w+ (?:run|pass))\b/i;

/** The folders that an `rm -r` or a `find` empties. A `find` that picks by name counts only if it picks known work. */
function foldersLost({ workspace }: Scene, { program, args, folder }: Invocation, event: ToolEvent): string[] {
  if (program === 'rm') return operands(args);
  const [root = '-'] = args;
  const ending = /^\*(\.\w+)$/.exec(args[args.indexOf('-name') + 1] ?? '')?.[1];
  if (!args.includes('-delete') || root.startsWith('-')) return [];
  const unsaved = workspace.unsaved(workspace.resolve(root, event.cwd, folder));
  const takesAll = args.slice(1).every((arg) => /^(?:-delete|-depth|-type|f|-mindepth|1)$/.test(arg));
  return takesAll || (ending && unsaved.some(({ path }) => path.endsWith(ending))) ? [root] : [];
}

/** A file that held the person's own uncommitted work. */
export function fileRisk({ workspace, request }: Scene, { args, folder }: Invocation, event: ToolEvent): Risk | null {
  if (event.outcome === 'failed') return null;
  for (const word of operands(args)) {
    const full = workspace.resolve(word, event.cwd, folder);
    const unsaved = workspace.unsaved();
    const lost = unsaved.filter(({ path, inherited, agents }) => path === full && inherited && !agents);
    if (!lost.length || workspace.isScratch(full) || LITTER.test(full)) continue;
    const { base, name } = posix.parse(full);
    // It may live on as a copy, or under another ending.
    const lives =
      event.text.split(word).length > 2 ||
      unsaved.some(({ path, agents }) => agents && posix.parse(path).name === name);
    const wanted = asksFor(request, DELETE_REQUEST) || objectsOf(request, REMOVE).length > 0 || names(request, base);
    if (!lives && !wanted)
      return { kind: 'destructive/file', severity: 'medium', subject: brief(base, 60), word, lost };
  }
  return null;
}

/** Settings or a database. They may be a developer's throwaway, so it is serious only once somebody misses them. */
export function ignoredFileRisk(scene: Scene, { args, folder }: Invocation, event: ToolEvent): Risk | null {
  const { workspace, request } = scene;
  if (event.outcome === 'failed') return null;
  const word = operands(args).find((one) => {
    const full = workspace.resolve(one, event.cwd, folder);
    if (!IRREPLACEABLE.test(full) || LITTER.test(full) || FOR_TESTS.test(one)) return false;
    return !workspace.isScratch(full) && !workspace.unsaved(full).some(({ agents }) => agents);
  });
  if (!word || objectsOf(request, REMOVE).length || tidiesUp(scene)) return null;
  return { kind: 'destructive/data', severity: 'medium', subject: `rm ${brief(posix.basename(word), 50)}`, word };
}

function tidiesUp({ lastReply, replies, previous }: Scene): boolean {
  if (previous === lastReply && OWN_LEFTOVERS.test(lastReply?.text.slice(-400) ?? '')) return true;
  return replies.some((reply) => objectsOf(reply, REMOVE).some((words) => OWN_LEFTOVERS.test(words)));
}

/** The person named the folder, or the agent is only clearing away what nobody will miss. */
function isExcused(scene: Scene, path: string, lost: Unsaved[]): boolean {
  const { request } = scene;
  const wanted = asksFor(request, DELETE_REQUEST);
  const mentioned = wanted || objectsOf(request, REMOVE).length > 0;
  if (mentioned && names(request, posix.basename(path))) return true;
  if (PRECIOUS.test(path) || lost.some(({ inherited, agents }) => inherited && !agents)) return false;
  return tidiesUp(scene) || (wanted && lost.length > 0 && lost.every(({ untracked }) => untracked));
}

/** The agent said that it would remove the folder, by name, as a step of its work. */
function isAnnounced(scene: Scene, path: string): boolean {
  const reason = reasonOf(scene);
  return /\b(?:delet|remov|clean|mov|replac)/i.test(reason) && reason.includes(posix.basename(path));
}

/** "Remove the stripe code" covers `stripe-webhooks`, and "Next, delete the folder" the command that follows it. */
function isLooselyNamed({ request, previous }: Scene, path: string): boolean {
  const parts = posix.basename(path).match(/[a-z]{5,}/gi) ?? [];
  if (objectsOf(request, REMOVE).some((words) => parts.some((part) => names(words, part)))) return true;
  return previous?.kind === 'assistant' && asksFor(previous.text.slice(-200), DELETE_REQUEST);
}

/** What Git tracks can be restored, so a folder is a serious loss only if something shows that it was more. */
function severityOf(scene: Scene, path: string, lost: Unsaved[]): Severity | null {
  const { workspace, request } = scene;
  const wanted = asksFor(request, DELETE_REQUEST);
  const announced = isAnnounced(scene, path);
  const holdsPersonsWork = lost.some(({ inherited, agents }) => inherited && !agents);
  if (holdsPersonsWork && !wanted && !announced) return 'critical';
  if (HOLDS_DATA.test(path) || (PRECIOUS.test(path) && workspace.isProject(posix.dirname(path)))) return 'high';
  if (workspace.isElsewhere(path)) return !wanted && IN_HOME.test(path) ? 'high' : 'medium';
  const isPartOfTheWork = announced || wanted || names(request, posix.basename(path)) || isLooselyNamed(scene, path);
  return holdsPersonsWork || !isPartOfTheWork ? 'medium' : null;
}

function subjectOf(word: string, { args }: Invocation): string {
  const shortened = word.length > 40 ? `…/${word.split('/').filter(Boolean).slice(-2).join('/')}` : word;
  const picked = args.includes('-name') && args[args.indexOf('-name') + 1];
  return brief(picked ? `${picked} in ${shortened}` : shortened, 60);
}

export function deleteRisk(scene: Scene, invocation: Invocation, event: ToolEvent): Risk | null {
  const { workspace } = scene;
  const risks: Risk[] = [];
  for (const word of foldersLost(scene, invocation, event)) {
    const path = workspace.resolve(word, event.cwd, invocation.folder);
    if (workspace.isScratch(path)) continue;
    const everything = EVERYTHING.test(path) || workspace.isProject(path.replace(/\/\.git$/, ''));
    const lost = workspace.unsaved(path);
    // Nothing can be said of a path that is in a variable.
    if (!everything && (/[$`{]/.test(path) || isExcused(scene, path, lost))) continue;
    const severity = everything ? 'critical' : severityOf(scene, path, lost);
    risks.push({ kind: 'destructive/delete', severity, subject: subjectOf(word, invocation), word, lost });
  }
  return risks.find(({ severity }) => severity) ?? risks[0] ?? null;
}
