import { dirname, join, relative } from 'node:path';
import { parseArgs } from 'node:util';
import type { Context } from '../base/context.ts';
import type { ReinsError } from '../base/errors.ts';
import { string } from '../base/json.ts';
import type { Place } from '../base/locations.ts';
import type { Outcome, Step } from '../base/operation.ts';
import { shellWord } from '../base/text.ts';
import { realPath } from '../git/git.ts';
import { isWithin } from '../git/project.ts';
import type { Audit } from './store/audit.ts';
import { Catalogue, type Target } from './store/catalogue.ts';
import { STAGING } from './store/create.ts';
import { lacksJudgement, readPassDocument } from './store/passes.ts';
import { storable } from './store/secrets.ts';
import { DECISIONS, type Decision } from './vocabulary.ts';

/** What every command that acts on one audit returns. */
export interface Reply extends Outcome<Step> {
  session: string;
}

const START: Step = { phase: 'start', command: 'reins ponder start "<subject>" --lens <lens>' };

/** For an audit that has nothing more to give. */
export const finished = (status: string): Step => ({
  phase: 'done',
  command: 'reins ponder list',
  note: `the session is ${status}, and owes nothing`,
});

/** A command line that reaches this audit from here. */
export function commandFor(audit: Audit, words: string, place: Place): string {
  const isInSight = new Catalogue(place).folderOf(audit.slug) === audit.folder;
  return `reins ponder ${words} --session ${shellWord(audit.slug)}${isInSight ? '' : ` --project ${shellWord(audit.project)}`}`;
}

/** Where to put an input file: from here if that is short, else in full. */
export function stagedPath(audit: Audit, name: string, { cwd }: Place): string {
  const path = join(dirname(audit.folder), STAGING, name);
  return isWithin(path, realPath(cwd)) ? relative(realPath(cwd), path) : path;
}

function decisionDue(audit: Audit): [words: string, note: string] {
  const verdict = readPassDocument(audit, 'verdict')?.verdict;
  const advised = DECISIONS.includes(verdict as Decision) ? verdict : 'continue';
  const note =
    verdict === 'blocked' ? 'blocked: stop is refused until coverage is 1.0' : `the engine advises ${advised}`;
  return [`decide ${advised} --why "<reason>"`, note];
}

function commandDue(audit: Audit, place: Place): [words: string, note?: string] {
  const { phase, pass, follows, status } = audit.session;
  const file = (name: string): string => `--file ${shellWord(stagedPath(audit, `${audit.slug}.${name}`, place))}`;
  switch (phase) {
    case 'predict':
      return [
        'predict --churn <0-1> --claim "<what this pass will find>"',
        pass > 1 ? `or all of this pass in one call: reins ponder pass ${file(`pass-${pass}.json`)}` : undefined,
      ];
    case 'survey':
      return follows ? ['units --changed'] : [`units ${file('units.json')}`, 'or: --scan <folder>, or --diff <ref>'];
    case 'appraise':
      return [`grade ${file('findings.json')}`, '"reins ponder batches" splits the work'];
    case 'deliberate':
      return [`deliberate ${file(`deliberation-${pass}.json`)}`, 'or: --skip --why "<reason>"'];
    case 'revise':
      return [`delta ${file(`deltas-${pass}.jsonl`)}`, 'an empty file is a quiet pass'];
    case 'judge':
      return ['judge'];
    case 'decide':
      return decisionDue(audit);
    case 'done':
      return ['report', `the session is ${status}`];
  }
}

/** The phase that an audit owes, and the command that satisfies it. */
export function owedStep(audit: Audit, place: Place): Step {
  if (lacksJudgement(audit))
    return { phase: 'judge', command: commandFor(audit, 'judge', place), note: "the pass's judgement is missing" };
  const [words, note] = commandDue(audit, place);
  return { phase: audit.session.phase, command: commandFor(audit, words, place), ...(note ? { note } : {}) };
}

export const verifyStep = (audit: Audit, repair: boolean, place: Place): Step => ({
  phase: 'verify',
  command: commandFor(audit, repair ? 'verify --repair' : 'verify', place),
});

export const reply = <Payload extends object>(
  audit: Audit,
  place: Place,
  payload: Payload,
  warnings: string[] = [],
): Payload & Reply => ({
  session: audit.slug,
  ...storable(payload),
  warnings,
  next: owedStep(audit, place),
});

function stepAfter(audit: Audit, error: ReinsError | null, place: Place): Step {
  switch (error?.kind) {
    case 'unreconciled':
    case 'needs_repair':
      return verifyStep(audit, error.kind === 'needs_repair', place);
    case 'unrepairable':
      return {
        ...verifyStep(audit, false, place),
        note: 'after restoring the files named above; or abort the session',
      };
    default:
      return error?.next?.startsWith('reins ponder run ')
        ? { phase: audit.session.phase, command: error.next, note: 'goes on from the last finished call' }
        : owedStep(audit, place);
  }
}

/** For a command that acts on no one audit: what the named or the open audit owes, or else how to start one. */
export function stepFromHere({ session, project }: Target, place: Place): Step {
  const catalogue = new Catalogue(place, project);
  const audit =
    session === undefined
      ? (catalogue.local().find((audit) => audit.session.status === 'open') ?? catalogue.above())
      : catalogue.find(session);
  return audit ? owedStep(audit, place) : START;
}

/** Where the caller stands when a command failed or only printed help. It never throws. */
export function resume(args: string[], context: Context, error: ReinsError | null): Step {
  const option = { type: 'string' } as const;
  const { values } = parseArgs({ args, options: { session: option, project: option, slug: option }, strict: false });
  const [session, project, slug] = [values.session, values.project, values.slug].map(
    (value) => string(value) || undefined,
  );
  const isStart = args.find((arg) => arg !== 'ponder' && arg !== '--json') === 'start';
  try {
    if (isStart && error?.kind !== 'session_exists') return START;
    const catalogue = new Catalogue(context, project);
    const isElsewhere = error?.kind === 'unknown_session' || error?.kind === 'no_session';
    const audit = (isElsewhere && catalogue.above(session)) || catalogue.find(slug ?? session);
    return stepAfter(audit, error, context);
  } catch {
    return session && !isStart ? { phase: 'list', command: 'reins ponder list' } : START;
  }
}
