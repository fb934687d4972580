import { join } from 'node:path';
import { AppendLog } from '../base/append-log.ts';
import { consent } from '../base/consent.ts';
import type { Context } from '../base/context.ts';
import { encodingFault } from '../base/encoding.ts';
import { failed, type ReinsError, refused } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { shortHash } from '../base/hash.ts';
import { fields } from '../base/json.ts';
import { dataHome } from '../base/locations.ts';
import type { RunResult } from '../base/process.ts';
import { redact } from '../base/redact.ts';
import { brief, oneLine, plural, shellWord } from '../base/text.ts';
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
  /** A hash of the body, by which a copy of the draft is known. */
  text: string;
  url: string | null;
  /** The agent that passed on the person's decision, if one did. */
  relayedBy: string | null;
}

export interface Preview {
  repo: string;
  /** Null if gh is not installed. */
  visibility: Visibility | null;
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
  const source = readText(path) ?? '';
  const fault = encodingFault(source);
  if (fault) throw failed('bad_draft', `${path}: ${fault}`);
  const [heading = '', ...lines] = redact(source).trimStart().split('\n');
  // GitHub does not read a title as Markdown, so it would show the backslashes.
  const title = oneLine(/^#\s(.*)/.exec(heading)?.[1] ?? '').replace(/\\([<[`])/g, '$1');
  const body = lines
    .join('\n')
    .replace(/^\s*\n/, '')
    .trimEnd();
  if (!title || !body) throw failed('bad_draft', `${path} must start with "# " and a title, and have a body under it.`);
  if (title.length > TITLE_CHARACTERS || body.length >= ISSUE_CHARACTERS) {
    throw failed(
      'bad_draft',
      `${path} is too long for GitHub, which takes ${TITLE_CHARACTERS} characters of title and ${ISSUE_CHARACTERS} of body.`,
    );
  }
  return { title, body: `${body}\n` };
}

const textHash = (body: string): string => shortHash(oneLine(body), 12);

/** Refuses a draft that has nothing new for this repository. Returns a caution if part of it was filed before. */
function checkNew(log: AppendLog<Attempt>, draft: Draft, repo: string, body: string, retry: boolean): string[] {
  const { entries, warnings } = log.read();
  const latest = [...new Map(entries.map((entry) => [entry.attempt, entry])).values()];
  const wanted = new Set(draft.mistakes);
  const text = textHash(body);
  const overlapping = latest.filter(
    (entry) =>
      entry.repo.toLowerCase() === repo.toLowerCase() &&
      (entry.text === text || entry.mistakes.some((mistake) => wanted.has(mistake))),
  );
  const filed = overlapping.filter(({ state }) => state === 'filed');
  const known = new Set(filed.flatMap((entry) => entry.mistakes).filter((mistake) => wanted.has(mistake)));
  const places = filed.map(({ url }) => url ?? repo).join(', ');
  if (filed.some((entry) => entry.text === text) || (known.size && known.size === wanted.size))
    throw refused('already_filed', `Everything in this draft is already filed: ${places}`);
  if (overlapping.at(-1)?.state === 'sending' && !retry) {
    throw refused(
      'filing_uncertain',
      `An earlier attempt to file this in ${repo} was cut short, and may have worked. Look there; if the issue is missing, run this with --retry: ${submitCommand(draft, repo)}`,
    );
  }
  return [
    ...warnings,
    ...(known.size
      ? [`Of ${plural(wanted.size, 'occurrence')} in this draft, ${known.size} can already be found in ${places}.`]
      : []),
  ];
}

function audience(repo: string, visibility: Visibility | null): string[] {
  if (visibility === 'public')
    return [`${repo} is PUBLIC: anyone will be able to read these quotes from your sessions.`];
  if (visibility !== null && visibility !== 'unknown') return [];
  const reason = visibility ? 'gh could not say' : 'gh is not installed, so reins can neither file this nor tell';
  return [`${reason} who can see ${repo}. If it is open to all, so are these quotes from your sessions.`];
}

export async function previewOf(context: Context, draft: Draft, repo: string, retry = false): Promise<Preview> {
  const issue = issueIn(draft);
  const log = attemptLog(context);
  const repeats = await log.locked(() => checkNew(log, draft, repo, issue.body, retry));
  const visibility = await visibilityOf(context, repo);
  const { length } = draft.projects;
  const projects = length > 1 ? [`This draft quotes the sessions of ${length} projects.`] : [];
  return { repo, visibility, ...issue, cautions: [...repeats, ...projects, ...audience(repo, visibility)] };
}

export const previewText = ({ repo, title, body, cautions }: Preview): string =>
  [`Repository: ${repo}\nTitle: ${title}`, body.trimEnd(), ...cautions].join('\n\n');

const notFiled = (kind: string, reason: string, draft: Draft, repo: string): ReinsError =>
  failed(
    kind,
    `Could not file the issue: ${reason}\nThe draft is kept at ${draft.path}\nTo file it by hand, open ${newIssuePage(repo)} and paste its first line as the title and the rest as the body.`,
    submitCommand(draft, repo),
  );

const maybeFiled = (said: string, draft: Draft, repo: string): ReinsError =>
  failed(
    'gh_failed',
    `gh did not finish, so the issue may or may not exist${said ? `: ${said}` : '.'}\nThe draft is kept at ${draft.path}\nLook in ${repo}. If the issue is missing, submit the draft with --retry, or paste it at ${newIssuePage(repo)}`,
    submitCommand(draft, repo),
  );

const NO_GH = 'gh is not installed.';

/** How gh says that GitHub turned the request down, or that it never got there. */
const NOT_MADE =
  /HTTP 4(?!08|99)\d\d|gh auth login|GH_TOKEN|error connecting to|dial tcp|no such host|TLS handshake|x509:|could not resolve to|has disabled issues|not accessible by|was archived|rate limit|submitted too quickly|SAML|required scopes|correct permissions|is too long|unknown (?:flag|command)/i;
const GH_NEEDS_LOGIN = 4;

/** What became of a call of `gh issue create`. Any other failure, such as a lost reply, may come after the issue is made. */
function stateAfter({ ended, exitCode, stdout, stderr }: RunResult): Attempt['state'] {
  if ((ended === 'exited' && exitCode === 0) || /https?:\/\/\S+\/issues\/\d+/.test(stdout)) return 'filed';
  return ended === 'missing' || exitCode === GH_NEEDS_LOGIN || NOT_MADE.test(stderr) ? 'failed' : 'sending';
}

async function send(context: Context, draft: Draft, { repo, title, body }: Preview, retry: boolean): Promise<string> {
  const log = attemptLog(context);
  const attempt = shortHash(`${context.now()} ${Math.random()}`);
  const about = { repo, mistakes: draft.mistakes, text: textHash(body) };
  const relayedBy = callingAgents(context.env)[0]?.client ?? null;
  const note = (state: Attempt['state'], url: string | null = null): void =>
    log.append([{ attempt, state, time: new Date(context.now()).toISOString(), ...about, url, relayedBy }]);

  return log.locked(async () => {
    checkNew(log, draft, repo, body, retry); // Another run may have filed it while the person was reading.
    note('sending');
    const result = await createIssue(context, repo, title, body);
    const state = stateAfter(result);
    if (state === 'filed') {
      const url = /https?:\/\/\S+/.exec(redact(result.stdout))?.[0] ?? repo;
      note(state, url);
      return url;
    }
    const said = brief(redact(result.stderr), 300);
    if (state === 'sending') throw maybeFiled(said, draft, repo);
    note(state);
    if (result.ended === 'missing') throw notFiled('gh_missing', NO_GH, draft, repo);
    throw notFiled('gh_failed', `gh exited with code ${result.exitCode}${said ? `: ${said}` : '.'}`, draft, repo);
  });
}

/** Shows the preview, asks, and files exactly that text. Returns the issue's address, or null if the person declines. */
export async function fileIssue(
  context: Context,
  draft: Draft,
  preview: Preview,
  { yes = false, retry = false },
): Promise<string | null> {
  // There is no point in asking the person about what cannot be done.
  if (!preview.visibility && context.terminal) throw notFiled('gh_missing', NO_GH, draft, preview.repo);
  const question = `File this as an issue in ${preview.repo}${preview.visibility === 'public' ? ', which is public' : ''}?`;
  const next = `${submitCommand(draft, preview.repo)} --dry-run`;
  return (await consent(context, { yes, preview: previewText(preview), question, next }))
    ? send(context, draft, preview, retry)
    : null;
}
