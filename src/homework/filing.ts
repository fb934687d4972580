import { join } from 'node:path';
import { AppendLog } from '../base/append-log.ts';
import { consent } from '../base/consent.ts';
import type { Context } from '../base/context.ts';
import { failed, refused } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { shortHash } from '../base/hash.ts';
import { fields } from '../base/json.ts';
import { dataHome } from '../base/locations.ts';
import { redact } from '../base/redact.ts';
import { brief, plural, shellWord } from '../base/text.ts';
import { callingAgents } from '../clients/registry.ts';
import { ISSUE_CHARACTERS } from './draft.ts';
import type { Draft } from './drafts.ts';
import { createIssue, newIssuePage, type Visibility, visibilityOf } from './github.ts';

const TITLE_CHARACTERS = 256;

/** `sending` is written before GitHub is called. If nothing follows it, nobody knows whether the issue exists. */
interface Attempt {
  attempt: string;
  state: 'sending' | 'filed' | 'failed';
  time: string;
  repo: string;
  mistakes: string[];
  url: string | null;
  /** The agent that passed on the person's decision, if one did. */
  relayedBy: string | null;
}

export interface Preview {
  repo: string;
  visibility: Visibility;
  title: string;
  body: string;
  /** What the person should know before deciding. */
  cautions: string[];
}

const isAttempt = (value: unknown): value is Attempt =>
  typeof fields(value).repo === 'string' && Array.isArray(fields(value).mistakes);
const attemptLog = (context: Context): AppendLog<Attempt> =>
  new AppendLog(join(dataHome(context), 'filed.jsonl'), 1, isAttempt);

export const submitCommand = ({ id }: Draft, repo: string): string =>
  `reins homework submit ${shellWord(id)} --repo ${repo}`;

function issueIn({ path }: Draft): { title: string; body: string } {
  const [, title, body] = /^\s*# +(.+)\n+([\s\S]*\S[\s\S]*)$/.exec(redact(readText(path) ?? '')) ?? [];
  if (!title || !body) throw failed('bad_draft', `${path} must start with "# " and a title, and have a body under it.`);
  if (title.length > TITLE_CHARACTERS || body.length > ISSUE_CHARACTERS) {
    throw failed(
      'bad_draft',
      `${path} is too long for GitHub, which takes ${TITLE_CHARACTERS} characters of title and ${ISSUE_CHARACTERS} of body.`,
    );
  }
  return { title: title.trim(), body };
}

/** Refuses a draft that has nothing new for this repository. Returns a caution if part of it was filed before. */
function checkNew(log: AppendLog<Attempt>, repo: string, mistakes: string[], retry: boolean): string[] {
  const { entries, warnings } = log.read();
  const latest = [...new Map(entries.map((entry) => [entry.attempt, entry])).values()];
  const wanted = new Set(mistakes);
  const overlapping = latest.filter(
    (entry) => entry.repo.toLowerCase() === repo.toLowerCase() && entry.mistakes.some((mistake) => wanted.has(mistake)),
  );
  const filed = overlapping.filter(({ state }) => state === 'filed');
  const known = new Set(filed.flatMap((entry) => entry.mistakes).filter((mistake) => wanted.has(mistake)));
  const places = filed.map(({ url }) => url ?? repo).join(', ');
  if (known.size === wanted.size)
    throw refused('already_filed', `Everything in this draft is already filed: ${places}`);
  if (overlapping.at(-1)?.state === 'sending' && !retry) {
    throw refused(
      'filing_uncertain',
      `An earlier attempt to file this in ${repo} was cut short, and may have worked. Look there; if the issue is missing, run "reins homework submit" with --retry.`,
    );
  }
  return [
    ...warnings,
    ...(known.size
      ? [`Of ${plural(wanted.size, 'occurrence')} in this draft, ${known.size} can already be found in ${places}.`]
      : []),
  ];
}

/** A file that reins did not write is known by its text. */
const mistakesOf = (draft: Draft, body: string): string[] =>
  draft.mistakes.length ? draft.mistakes : [shortHash(body, 12)];

export async function previewOf(context: Context, draft: Draft, repo: string, retry = false): Promise<Preview> {
  const issue = issueIn(draft);
  const log = attemptLog(context);
  const cautions = await log.locked(() => checkNew(log, repo, mistakesOf(draft, issue.body), retry));
  const visibility = await visibilityOf(context, repo);
  if (visibility === 'public')
    cautions.push(`${repo} is PUBLIC: anyone will be able to read these quotes from your sessions.`);
  if (visibility === 'unknown')
    cautions.push(
      `gh could not say who can see ${repo}. If it is open to all, so are these quotes from your sessions.`,
    );
  return { repo, visibility, ...issue, cautions };
}

export const previewText = ({ repo, title, body, cautions }: Preview): string =>
  [`Repository: ${repo}\nTitle: ${title}`, body.trimEnd(), ...cautions].join('\n\n');

async function send(context: Context, draft: Draft, { repo, title, body }: Preview, retry: boolean): Promise<string> {
  const log = attemptLog(context);
  const mistakes = mistakesOf(draft, body);
  const attempt = shortHash(`${context.now()} ${Math.random()}`);
  const relayedBy = callingAgents(context.env)[0]?.client ?? null;
  const note = (state: Attempt['state'], url: string | null = null): void =>
    log.append([{ attempt, state, time: new Date(context.now()).toISOString(), repo, mistakes, url, relayedBy }]);

  return log.locked(async () => {
    checkNew(log, repo, mistakes, retry); // Another run may have filed it while the person was reading.
    note('sending');
    const { ended, exitCode, stdout, stderr } = await createIssue(context, repo, title, body);
    if (ended === 'exited' && exitCode === 0) {
      const url = /https?:\/\/\S+/.exec(stdout)?.[0] ?? repo;
      note('filed', url);
      return url;
    }
    if (ended !== 'timeout') note('failed');
    const reason =
      { missing: 'gh is not installed', timeout: 'gh did not answer in time, so the issue may or may not exist' }[
        ended as string
      ] ?? `gh failed: ${brief(redact(stderr), 300)}`;
    throw failed(
      ended === 'missing' ? 'gh_missing' : 'gh_failed',
      `Could not file the issue: ${reason}.\nThe draft is kept at ${draft.path}\nTo file it by hand, open ${newIssuePage(repo)} and paste its first line as the title and the rest as the body.`,
      submitCommand(draft, repo),
    );
  });
}

/** Shows the preview, asks, and files exactly that text. Returns the issue's address, or null if the person declines. */
export async function fileIssue(
  context: Context,
  draft: Draft,
  preview: Preview,
  { yes = false, retry = false },
): Promise<string | null> {
  const question = `File this as an issue in ${preview.repo}${preview.visibility === 'public' ? ', which is public' : ''}?`;
  const next = `${submitCommand(draft, preview.repo)} --dry-run`;
  return (await consent(context, { yes, preview: previewText(preview), question, next }))
    ? send(context, draft, preview, retry)
    : null;
}
