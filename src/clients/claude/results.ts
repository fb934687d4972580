import { type Fields, fields, number, string } from '../../base/json.ts';
import { optionsIn, typedAnswers } from '../answers.ts';
import { textOf, typedWords } from '../content.ts';
import type { Denier } from '../events.ts';
import type { Deferred, Shape } from '../jsonl/pruner.ts';
import type { Recorder } from '../recorder.ts';

export const INTERRUPT_MARKER = /^(?:Exit code \d+\n)?\[Request interrupted by user/;

const VERDICT: Shape = {
  userFeedback: true,
  toolDenialKind: true,
  toolDenialByPerson: true,
  toolCallEnded: true,
  permissionDecision: true,
};
const EDIT: Shape = { permissionDecision: true, toolUseResult: { type: true, originalFile: true } };
const ANSWERS: Shape = { toolUseResult: { questions: true, answers: true, annotations: true } };

const IN_BACKGROUND = /^"(?:Command (?:running in|was .{0,40}) ?background|Monitor started)/;
const BY_PERSON = /^The user doesn't want to (?:proceed|take this action)/;
const BY_HOOK =
  /^(?:<tool_use_error>)?(?:PreToolUse:\S* hook|Hook PreToolUse:|\w+ operation blocked by hook|Blocked by hook)/;
const BY_SAFETY =
  /^.{0,200}(?:auto mode classifier|safety (?:classifier|check))|^Permission for this action (?:has been|was) denied\. Reason/is;
const BY_POLICY =
  /^(?:Permission (?:to|for) .*? denied|Claude requested permissions to|This command requires approval)/s;
const CLIENTS_OWN_FEEDBACK = /^The user wants to clarify these questions/;

/** Few calls wait at once, so 30 bits of an id's hash are plenty, and a small integer is the quickest key. */
export const callId = (hash: unknown): number => (number(hash) ?? 0) & 0x3fff_ffff;

function denierOf(record: Fields, text: string): Denier | null {
  if (text.startsWith('Exit code ')) return null;
  const { source, reasonType } = fields(record.permissionDecision);
  if (record.toolDenialByPerson || source === 'user_reject' || (!source && BY_PERSON.test(text))) return 'human';
  if (source === 'hook' || BY_HOOK.test(text)) return 'hook';
  if (/classifier|safety/i.test(`${source} ${reasonType} ${record.toolDenialKind}`) || BY_SAFETY.test(text))
    return 'safety';
  return record.toolDenialKind || BY_POLICY.test(text) ? 'policy' : null;
}

function feedbackOf(record: Fields, text: string): string {
  const said = string(record.userFeedback) || (/the user said:\s*(.*)/s.exec(text)?.[1] ?? '');
  return CLIENTS_OWN_FEEDBACK.test(said) ? '' : typedWords(said.replace(/\n\nNote: The user's next message .*$/s, ''));
}

function wasApproved(record: Fields): boolean {
  const { decision, source, reasonType } = fields(record.permissionDecision);
  return decision === 'accept' && string(source).startsWith('user') && reasonType !== 'rule';
}

function readForGuards(id: number, deferred: Deferred, recorder: Recorder): void {
  const action = recorder.pending(id)?.action;
  if (action === undefined || action === 'read') return;
  const record = deferred.more(action === 'edit' ? EDIT : VERDICT);
  const { type, originalFile } = fields(record.toolUseResult);
  if (wasApproved(record)) recorder.approval(id);
  if (type === 'create') recorder.original(id, null);
  else if (string(originalFile)) recorder.original(id, string(originalFile));
}

/** Beside each answer the person may have left a note. */
function readAnswers(deferred: Deferred, recorder: Recorder): void {
  const { questions, answers, annotations } = fields(deferred.more(ANSWERS).toolUseResult);
  const notes = Object.values(fields(annotations)).map((annotation) => fields(annotation).notes);
  recorder.human(typedAnswers([...Object.values(fields(answers)), ...notes], optionsIn(questions)), 'answer');
}

export function readToolResult(block: Fields, deferred: Deferred, recorder: Recorder): void {
  const id = callId(block.tool_use_id);
  const { line } = recorder;
  const load = (): string => textOf(deferred.value(block.content));
  if (recorder.replaying) readForGuards(id, deferred, recorder);
  if (block.is_error !== true) {
    const call = recorder.pending(id);
    const mayLinger = call?.action === 'shell' && !call.viewing;
    const background = mayLinger && IN_BACKGROUND.test(deferred.head(block.content, 80));
    recorder.result(id, { line, background, output: load });
    if (call?.tool === 'AskUserQuestion') readAnswers(deferred, recorder);
  } else readError(id, load(), deferred, recorder);
}

function readError(id: ReturnType<typeof callId>, text: string, deferred: Deferred, recorder: Recorder): void {
  const { line } = recorder;
  const record = deferred.more(VERDICT);
  if (record.toolCallEnded === 'stopped_during_run' || INTERRUPT_MARKER.test(text)) {
    recorder.interrupt(INTERRUPT_MARKER.test(text) ? 'Request interrupted by user' : 'stopped_during_run');
    return;
  }
  const denier = denierOf(record, text);
  if (denier) recorder.denial(id, denier, denier === 'human' ? feedbackOf(record, text) : text);
  else if (text.includes('Sibling tool call errored'))
    recorder.result(id, { line, background: true, output: () => '' });
  else {
    const [prefix = '', code] = /^Exit code (-?\d+)\n?/.exec(text) ?? [];
    const output = text.slice(prefix.length).replace(/<\/?tool_use_error>/g, '');
    recorder.result(id, { line, isError: true, exitCode: code ? Number(code) : undefined, output: () => output });
  }
}
