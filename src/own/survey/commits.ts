import type { Repository } from './repository.ts';

/** Addresses and names that only agents use. A person can be called Claude, or work for one of these makers. */
const AGENT_ADDRESS =
  /<(?:no-?reply@(?:anthropic\.com|openai\.com|opencode\.ai|aider\.chat)|codex@openai\.com|cursoragent@cursor\.com|amp@ampcode\.com|openhands@all-hands\.dev|(?:\d+\+)?(?:copilot|gemini-cli|(?:claude|copilot-swe-agent|chatgpt-codex-connector|cursor|gemini-code-assist|google-labs-jules|devin-ai-integration|opencode-agent)\[bot\])@users\.noreply\.github\.com)>/i;
const AGENT_NAME =
  /^(?:claude (?:code|opus|sonnet|haiku)|(?:openai )?codex|(?:github )?copilot|gemini(?: cli| code| \d|(?= <))|cursor(?: agent|(?= <))|opencode|aider|chatgpt|gpt-\d)|\(aider\)/i;
const TRAILER = /^[ \t]*(co-authored-by|assisted-by|generated-by):[ \t]*(.+)$/gim;

const isAgent = (who: string): boolean => AGENT_ADDRESS.test(who) || AGENT_NAME.test(who);

/** A squash merge keeps its commits' trailers in the middle of its message, so the whole of it is searched. */
export const creditsAgent = (author: string, message: string): boolean =>
  isAgent(author) ||
  [...message.matchAll(TRAILER)].some(
    ([, key = '', who = '']) => isAgent(who) || (!/^co/i.test(key) && /^claude\b/i.test(who)),
  );

export interface Commit {
  hash: string;
  subject: string;
  byAgent: boolean;
}

export function describeCommits(repository: Repository, hashes: string[]): Commit[] {
  if (!hashes.length) return [];
  const args = ['log', '--no-walk=unsorted', '--stdin', '-z', '--no-show-signature', '--format=%H%n%an <%ae>%n%s%n%b'];
  const records = repository.ask(args, `${hashes.join('\n')}\n`)?.split('\0') ?? [];
  return records.filter(Boolean).map((record) => {
    const [hash = '', author = '', subject = '', ...body] = record.split('\n');
    return { hash, subject, byAgent: creditsAgent(author, body.join('\n')) };
  });
}
