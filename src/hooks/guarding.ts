import { ifWritable } from '../base/errors.ts';
import { type Action, actionOf, decodeCall, targetOf } from '../clients/action.ts';
import { projectAt } from '../git/project.ts';
import { type Block, countBlocks } from '../guards/counting.ts';
import { deferWarning, hold, takeWarning, usePass } from '../guards/held.ts';
import { activeGuards, loadGuards } from '../guards/load.ts';
import { questionText, refusalText, skippedText, warningText } from '../guards/messages.ts';
import { type Objection, ranked, type Verdict, verdictOn } from '../guards/verdict.ts';
import { responseOf } from '../rules/rule.ts';
import { inOtherRoots, type Occasion, originOf } from './occasion.ts';

const actionAt = ({ call, dialect, context }: Occasion): Action =>
  actionOf(decodeCall(dialect.tools, call.tool, call.args), call.cwd || context.cwd);

const callName = (occasion: Occasion): string => `${occasion.call.session}\n${targetOf(actionAt(occasion))}`;

/** Where there are two hooks, both answer and one counts. */
function count({ client, call, context, serves }: Occasion, objections: Objection[], passed = false): void {
  const blocks = objections.map(({ guard: { id, rule }, project }): Block => {
    const action = passed ? 'allow' : rule.action;
    return { time: context.now(), guard: id, kind: rule.kind, project, client, session: call.session, action };
  });
  ifWritable(() => serves() && countBlocks(context, blocks));
}

function stop(occasion: Occasion, objections: Objection[]): object | null {
  const { context, dialect, event } = occasion;
  const passed = usePass(context, objections, originOf(occasion));
  count(occasion, objections, passed);
  if (passed) return null;
  const mayAsk = objections.every(({ guard }) => responseOf(guard.rule) === 'ask');
  const code = ifWritable(() => hold(context, projectAt(context.cwd, context.env).name, objections));
  return (
    (mayAsk && dialect.ask?.(questionText(objections, code), event)) || dialect.deny(refusalText(objections, code))
  );
}

/** `skipped` says which guards could not judge the call. */
function warn(occasion: Occasion, objections: Objection[], skipped: string[]): object | null {
  const { context, dialect, event } = occasion;
  if (!(objections.length || skipped.length) || !occasion.serves()) return null;
  if (objections.length) count(occasion, objections);
  const text = [...(objections.length ? [warningText(objections)] : []), ...skipped.map(skippedText)].join('\n');
  if (!Object.values(dialect.events).includes('after-tool')) return dialect.context(event, text);
  ifWritable(() => deferWarning(context, callName(occasion), text));
  return null;
}

const DECISION = "This reins command carries out a person's decision.";

/** Whether the command is a decision that the client's own permission rules would let pass. */
async function decidesUnasked({ call, dialect, plugin, context }: Occasion, command: string): Promise<boolean> {
  // A plugin brings no permission rules.
  const lacksRules = dialect.lacksPermissionRules || call.lacksPermissionRules || plugin;
  if (!lacksRules && !dialect.hasPrefixRules) return false;
  const { asksForDecision, escapesPrefixRules } = await import('./deciding.ts');
  return dialect.hasPrefixRules?.(context) ? escapesPrefixRules(command) : asksForDecision(command);
}

async function askBeforeDecision(occasion: Occasion, action: Action): Promise<object | null> {
  const { dialect, event, serves } = occasion;
  if (!action.shell || !action.subject.includes('reins')) return null;
  if (!(await decidesUnasked(occasion, action.subject)) || !serves()) return null;
  return (
    dialect.ask?.(DECISION, event) ??
    dialect.deny(`${DECISION} They cannot be asked from here, so stop and give them the command to run themselves.`)
  );
}

const judge = (occasion: Occasion, action: Action): Promise<Verdict> =>
  verdictOn(
    action,
    occasion.context,
    (project) => activeGuards(loadGuards(occasion.context, project, occasion.context.now())),
    async (project, lastBytes) =>
      (await import('./session-so-far.ts')).deedsBefore(action, occasion, project, lastBytes),
  );

/** A call that names neither its file nor its folder could be made in any of them. */
async function judgeInEachRoot(occasion: Occasion, action: Action): Promise<Verdict> {
  const verdict = await judge(occasion, action);
  if (action.kind === 'read' || action.changes.length) return verdict;
  for (const other of inOtherRoots(occasion)) {
    const there = actionAt(other);
    if (there.folder !== action.folder)
      verdict.objections = ranked([...verdict.objections, ...(await judge(other, there)).objections]);
  }
  return verdict;
}

/** Puts a call to the guards, and has the client ask before one that carries out a decision. */
export async function beforeTool(occasion: Occasion): Promise<object | null> {
  const action = actionAt(occasion);
  const { objections, warnings } = await (occasion.call.otherRoots?.length ? judgeInEachRoot : judge)(occasion, action);
  const stopping = objections.filter(({ guard }) => responseOf(guard.rule) !== 'warn');
  return (
    (stopping.length ? stop(occasion, stopping) : null) ??
    (await askBeforeDecision(occasion, action)) ??
    warn(occasion, objections.slice(stopping.length), warnings)
  );
}

export function afterTool(occasion: Occasion): object | null {
  const { context, dialect, event } = occasion;
  const text = takeWarning(context, callName(occasion));
  return text ? dialect.context(event, text) : null;
}
