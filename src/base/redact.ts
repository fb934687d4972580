import { plain } from './text.ts';

/** A secret that was removed from a text. */
export interface Secret {
  kind: string;
  /** It looks made up: a documented example, a repeated character, a run of the alphabet. */
  example: boolean;
  /** Where its marker stands in the redacted text. */
  at: number;
}

/** Secrets that their own form gives away. The whole match goes. No pattern may capture. */
const TOKENS: [kind: string, pattern: RegExp][] = [
  [
    'private-key',
    /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[^-]{0,8192}(?:-(?!-)[^-]{0,8192}){0,8}-----END [A-Z0-9 ]{0,40}-----|(?:(?:\s|\\n){1,9}(?:\d+[\t→|:] ?)?[A-Za-z0-9+/=]{16,})+)/,
  ],
  ['github-token', /gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,}/],
  ['gitlab-token', /gl(?:pat|dt|rt|ptt)-[\w-]{20,}/],
  ['anthropic-key', /sk-ant-[\w-]{16,}/],
  ['openai-key', /\bsk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{20,}|[A-Za-z0-9]{20,})/],
  ['stripe-key', /\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9+/]{24,}/],
  ['aws-access-key', /\bA[KS]IA[A-Z0-9]{16}\b/],
  ['google-key', /AIza[\w-]{30,}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{20,}/],
  ['slack-token', /x(?:ox[abeprs]|app)-[A-Za-z0-9-]{10,}|hooks\.slack\.com\/services\/[\w/]{20,}/],
  ['npm-token', /\bnpm_[A-Za-z0-9]{30,}/],
  ['pypi-token', /pypi-AgE[\w-]{40,}/],
  ['huggingface-token', /\bhf_[A-Za-z0-9]{30,}/],
  ['sendgrid-key', /\bSG\.[\w-]{20,}\.[\w-]{20,}/],
  [
    'api-key',
    /\b(?:gsk_|xai-|pplx-|r8_|sbp_|sb_secret_|do[opr]_v1_|shp(?:at|ss|ca)_|lin_api_|dckr_pat_|hvs\.)[A-Za-z0-9]{28,}[\w-]*/,
  ],
  ['jwt', /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/],
];
const ANY_TOKEN = new RegExp(TOKENS.map(([, { source }]) => `(${source})`).join('|'), 'g');

const SECRET_NAME =
  /pass(?:word|wd|phrase)|[_-]p(?:ass|wd)|secret|token|credentials?|(?:api|access|private|secret|signing|encryption|master|account|license|role|app)[_-]?key/;
const VALUE = /\\"[^"\n]{1,512}\\"|"[^"\n]{1,512}"|'[^'\n]{1,512}'|[^\s"'`]+/;

/**
 * Secrets that only their surroundings give away. Each pattern captures what leads up to the value, and the value.
 * It is tried only on a text that has its hint, which is much quicker to look for.
 */
const VALUES: [kind: string | null, hint: RegExp, pattern: RegExp][] = [
  ['url-credentials', /:\/\//, /(:\/\/[^\s:/@"'<>]{0,128}:)([^\s/"'<>]{1,256})(?=@[\w[])/g],
  ['bearer-token', /bearer |rization/i, /(\bBearer +|Authorization["']?: *["']?(?:Basic|token) +)([\w.~+/-]{12,}=*)/gi],
  [
    'password',
    /curl |mysql|sshpa|word /,
    /(\bcurl\b[^\n|;]{0,300}? (?:-u|--user) +["']?[^\s:"']{1,128}:|\bmysql\w* [^\n|;]{0,200}?(?<= )-p|\bsshpass +-p *|\blogin \S+ password +| --password +(?!-))("[^"\n]+"|'[^'\n]+'|[^\s"'`]+)/g,
  ],
  [
    null,
    /(?:ass|ASS|w(?:or)?d|W(?:OR)?D|hrase|HRASE|cret|CRET|oken|OKEN|tials?|TIALS?|[Kk]ey|KEY)(?:_\w{1,4})?[\\"' \t]{0,22}[:=]/,
    new RegExp(
      `((?:${SECRET_NAME.source})(?:_(?:base|id|\\d))?\\\\?["']?[ \\t]{0,20}(?::=|=>?|:)[ \\t]{0,20})(${VALUE.source})`,
      'gi',
    ),
  ],
];

/** Part of every token above. */
const TOKEN_HINT =
  /E KEY|gh[pousr]_|_pat_|gl\w\w[t-]|[sr]k[-_]|sec_|[KS]IA|AIza|ya29|SPX-|xox|xapp|slack|npm_|pypi-|hf_|SG\.|xai-|pplx|r8_|sbp?_|_v1_|shp[asc]|_api_|hvs\.|eyJ/;

/** Much prose has none of these characters, and every escape and every secret above has one. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what escapes are made of
const WORTH_A_LOOK = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069=_:\dABGJ-]/;

const REFERENCE = /^(?:[$<{%([*&!=~/]|\.\.?\/|\\|…|\.\.\.)|\$[{(]|\[redacted/;
const PLACEHOLDER =
  /^(?:true|false|null|nil|none|undefined|str(?:ing)?|yes|no|on|off|required|optional|(?:un)?set|empty|missing|present|hidden|masked|x+|pass(?:word)?|secret|token|include|omit|read|write)$|^your[-_ ]|[-_]here$|redacted|\*{3}|\.\.\.$/i;
const MADE_UP =
  /example|dummy|fake|sample|placeholder|changeme|abcdefg|1234567|xxx|(?:^|[_-])(?:test|your|my)[_-](?!\w{16})|(.)\1{6}/i;

/** A password can be any word, but a key that a machine issued is not a few plain words. */
const looksMadeUp = (kind: string, value: string): boolean =>
  kind !== 'private-key' && (MADE_UP.test(value) || (!/password|url/.test(kind) && /^[a-z_-]+$/.test(value)));

const marker = (kind: string): string => `[redacted ${kind}]`;

/** A name such as `token` is common in code and prose, so the value has to look like a literal secret too. */
function isLiteral(name: string, lead: string, value: string, quoted: boolean): boolean {
  const password = /pass|pwd/i.test(name);
  if (/(?:by|com|first|second)[_-]?pass$/i.test(name) || value.length < (password ? 3 : 6)) return false;
  const random = /\d/.test(value) && /[a-z]/i.test(value);
  // NAME=value as in a shell or an env file, where even a plain word is the value itself.
  if (/\w=$/.test(lead) && (name === name.toUpperCase() || name.startsWith('--')))
    return !/^\w+(?:\.\w+)*[([]|^(?:process|os)\.env/.test(value);
  if (quoted) return password ? !/ .* /.test(value) : !value.includes(' ') && (random || value.length >= 24);
  if (/[([<{]|^[a-z_]\w*(?:\.[a-z_]\w*)+$/i.test(value)) return false;
  if (/\w=$/.test(lead)) return password ? !/pass|pwd/i.test(value) : random;
  return random && value.length >= (password ? 6 : 12);
}

function kindOfName(name: string): string {
  if (/pass|pwd/i.test(name)) return 'password';
  return /key/i.test(name) ? 'api-key' : /token/i.test(name) ? 'token' : 'secret';
}

type Found = (kind: string, value: string) => string;

function redactValue(kind: string | null, lead: string, raw: string, before: string, found: Found): string | null {
  const [, quote = '', inner = raw] = /^(\\?["'])(.*)\1$/s.exec(raw) ?? [];
  // Unquoted, a value ends before trailing punctuation and before the next parameter of a URL.
  const value = quote ? inner : inner.replace(/(?:&\w+=|\\n).*|[,;)}\]\\]+$/, '');
  const reference =
    REFERENCE.test(value) &&
    !(
      quote === "'" ||
      (/^[!*&%~/$][^\s{(]*\d/.test(value) && /[a-z]/.test(value) && !/^[~$]?\w*\/|^\$\w+$/.test(value))
    );
  if (!value || reference || value.includes('[redacted') || PLACEHOLDER.test(value)) return null;
  const name = (/[\w-]*$/.exec(before)?.[0] ?? '') + (/^[\w-]*/.exec(lead)?.[0] ?? '');
  if (kind === 'bearer-token' && !/\d|[a-z][A-Z].*[A-Z]/.test(value)) return null;
  if (!kind && !isLiteral(name, lead, value, quote !== '')) return null;
  return `${lead}${quote}${found(kind ?? kindOfName(name), value)}${quote}${quote ? '' : inner.slice(value.length)}`;
}

/**
 * Makes a text safe to store and show: no terminal escapes, and `[redacted KIND]` in place of each secret.
 * What was removed is added to `secrets`, by kind.
 */
export function redact(original: string, secrets?: Secret[]): string {
  if (!WORTH_A_LOOK.test(original)) return original;
  let text = plain(original);

  // Markers are numbered behind a control character until the end, when their positions are known.
  const removed: Omit<Secret, 'at'>[] = [];
  const found: Found = (kind, value) => `[redacted\0${removed.push({ kind, example: looksMadeUp(kind, value) }) - 1}]`;
  if (TOKEN_HINT.test(text))
    text = text.replace(ANY_TOKEN, (token, ...groups: unknown[]) =>
      found(TOKENS[groups.indexOf(token)]?.[0] ?? 'secret', token),
    );
  for (const [kind, hint, pattern] of VALUES) {
    if (!hint.test(text)) continue;
    text = text.replace(
      pattern,
      (whole, lead: string, raw: string, at: number, all: string) =>
        redactValue(kind, lead, raw, all.slice(Math.max(0, at - 64), at), found) ?? whole,
    );
  }
  if (removed.length === 0) return text;

  let growth = 0;
  return text.replace(/\[redacted\0(\d+)\]/g, (numbered, index: string, at: number) => {
    const secret = removed[Number(index)] ?? { kind: 'secret', example: false };
    secrets?.push({ ...secret, at: at + growth });
    growth += marker(secret.kind).length - numbered.length;
    return marker(secret.kind);
  });
}

/** For text that leaves this machine: hides e-mail addresses, and whose home folder a path is in. */
export function maskIdentity(text: string, home: string): string {
  const escaped = home.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  return (home.length > 1 ? text.replace(new RegExp(`${escaped}(?![\\w-])`, 'g'), '~') : text)
    .replace(
      /(?<![\w.~])(?:\/mnt\/[a-z]|\/var)?\/(?:Users|home)\/[^/\s"'`:]+|\b[A-Za-z]:[\\/]+Users[\\/]+[^\\/\s"'`]+|(?<![\w.~])\/root(?=\/)/g,
      '~',
    )
    .replace(/(?<=\/)-?(?:Users|home)-[^-/\s]+(?=-)/g, '-~')
    .replace(
      /(?<![\p{L}\p{N}._%+-])(?!git@)[\p{L}\p{N}._%+-]{1,64}@[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)*\.\p{L}{2,}/gu,
      '[e-mail]',
    );
}
