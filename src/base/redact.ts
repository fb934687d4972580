import { Hints } from './hints.ts';
import { labelledIn, RANDOM_HINT } from './secret-labels.ts';
import { LOGIN_HINT, loginsIn, type Place, placesIn } from './secret-places.ts';
import { anyOf, escapeRegExp, plain, UNSAFE_CHARACTERS } from './text.ts';

/** A secret that was removed from a text. */
export interface Secret {
  kind: string;
  /** To judge it by. Never store or show it. */
  value: string;
  /** It stood where a secret may, but nothing shows that it is one. */
  doubtful?: true;
  /** Where its marker stands in the redacted text. */
  at: number;
}

/** Secrets that their own form gives away. The whole match goes. No pattern may capture. */
const TOKENS: [kind: string, pattern: RegExp][] = [
  [
    'private-key',
    /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[^-]{0,8192}(?:-(?!-)[^-]{0,8192}){0,8}-----END [A-Z0-9 ]{0,40}-----|(?:(?:\s|\\n){1,9}(?:\d+[\t→|:] ?)?[A-Za-z0-9+/=]{16,})+)/,
  ],
  ['private-key', /AGE-SECRET-KEY-1[A-Z\d]{50,}/],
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

// A pattern is tried only on a text that has its hints, which are much quicker to look for.
const HINTS = new Hints();
const hint = (words: string): number => HINTS.add(words.split('|'));
const UNSAFE = HINTS.add(new RegExp(`[${UNSAFE_CHARACTERS.join('')}]`));
/** Part of every token above. */
const TOKEN_HINT = hint(
  'E KEY|T-KEY-1|ghp_|gho_|ghu_|ghs_|ghr_|_pat_|glpat|gldt|glrt|glptt|sk-|sk_|rk_|sec_|KIA|SIA|AIza|ya29|SPX-|xox|xapp|slack.|' +
    'npm_|pypi-|hf_|SG.|xai-|pplx|r8_|sbp_|sb_|_v1_|shpat|shpss|shpca|_api_|hvs.|eyJ',
);
/** The end of a secret's name, and what may follow it on the way to its value. */
const NAME_HINT = HINTS.add(/(?:pass|word|pwd|sswd|hrase|cret|oken|tials?|key)(?:[:=\t"'\\_*]| [:= \t])/i);

const RANDOM = HINTS.add(RANDOM_HINT);
const LOGIN = HINTS.add(LOGIN_HINT);
const SCHEME_HINT = hint('://');
const URL_HINTS = SCHEME_HINT | hint('@');
const AUTHORIZATION_HINT = hint('earer |EARER |rization|RIZATION');
/** Any one of these may be part of a command or a request. Short marks and words are quicker to find apart. */
const PLACE_HINTS =
  NAME_HINT |
  SCHEME_HINT |
  AUTHORIZATION_HINT |
  HINTS.add(/ -[-A-Za-z]|[A-Z\d]=|<</) |
  hint('echo |intf | set |:set |t login|o login|htoken|ctl add|-cli |qlplus|kv put');

/** How a variable's name in capitals leads to its value in a Dockerfile, a program, a manifest or a table. */
const PAIRED = anyOf([
  /(?<=\b(?:ENV|setenv|setx|set -[a-zA-Z]*x[a-z]*) +\w{1,80}) +/,
  /(?<=\b(?:define|[Ss]etenv|putenv|setdefault|getenv|environ\.get|ENV\.fetch)\(["']\w{1,80})["'], ?(?=["'])/,
  /["']\] ?= ?(?=["'])/,
  /(?<=\bname["']?: ?["']?\w{1,80})["']?,?\s{1,40}["']?value["']?: ?/,
  /(?<=\| {1,40}`?\w{1,80})`? {1,40}\| {1,40}`?(?=[^\s|`]{1,512}`? {1,40}\|)/,
]);

/**
 * Secrets that only their surroundings give away. Each pattern captures what leads up to the value, and the value.
 * Each sees the markers of those before it, so a new one goes last, where it cannot hide a secret from another.
 */
const VALUES: [kind: string | null, hints: number, pattern: RegExp][] = [
  [
    'url-credentials',
    URL_HINTS,
    /(:\/\/[^\s:/@"'<>[]{0,128}:)([^\s/"'<>]{1,256}|(?![\d$]|\W*\/)[\w+=-]{1,64}(?:\/[\w+=-]{1,64}){1,4})(?=@[\w[])/g,
  ],
  [
    'api-key',
    hint('_KEY='),
    /(\b(?![A-Z_]*PUB)[A-Z][A-Z\d_]{0,60}_KEY=["']?)((?=[\w+/-]*\d)(?=[\w+/-]*[a-z])[\w+-][\w+/-]{23,511}=*)/g,
  ],
  ['bearer-token', AUTHORIZATION_HINT, /(\bBearer +|Authorization["']?: *["']?(?:Basic|token) +)([\w.~+/-]{12,}=*)/gi],
  [
    'password',
    hint('curl |mysql|sshpass|password |-token |-key |_key |-secret '),
    /(\bcurl\b[^\n|;]{0,300}? (?:-u|--user) +["']?[^\s:"']{1,128}:|\bmysql\w* [^\n|;]{0,200}?(?<= )-p|\bsshpass +-p *|\blogin \S+ password +|(?: --(?:[a-z]+-)?(?:token|secret|api-key)|\baws_secret_access_key) +(?=["']?(?=[\w+/-]{0,200}\d)[\w+/-]{16}))("[^"\n]+"|'[^'\n]+'|[^\s"'`]+)/g,
  ],
  [
    'password',
    hint('password '),
    /(\bpassword (?:is )?["'`]?)((?=\w*\d[A-Za-z]+\d)(?=\w*[A-Z])(?=\w*[a-z])[A-Za-z\d]{8,64})(?![\w(-]|\.\w)/g,
  ],
  ['password', hint('auth":|_auth='), /("auth": ?"|\b_auth=)([A-Za-z\d+/]{16,}={0,2})(?=["\s]|$)/g],
  [
    null,
    NAME_HINT,
    new RegExp(
      `((?:${SECRET_NAME.source})(?:_(?:base|id|\\d))?\\\\?["']?[ \\t]{0,20}(?::=|=>?|:)[ \\t]{0,20})(${VALUE.source})`,
      'gi',
    ),
  ],
  [
    null,
    hint('PASS|PWD|SECRET|TOKEN|CREDENTIAL|KEY'),
    new RegExp(`((?:${SECRET_NAME.source.toUpperCase()})(?:${PAIRED.source}))(${VALUE.source})`, 'g'),
  ],
  // A label in bold.
  [
    null,
    NAME_HINT,
    new RegExp(
      `((?:${SECRET_NAME.source})(?::\\*\\*|\\*\\*:) \`?)(?!\\S+/\\S+\\.[a-z]+\\b)([^\\s"'\`=:]+)(?![^\\s\`])`,
      'gi',
    ),
  ],
  // A token in the place of the user's name.
  [
    'url-credentials',
    URL_HINTS,
    /(https?:\/\/)((?=\w{0,256}\d)(?=\w{0,256}[A-Za-z])[A-Za-z\d]{24,256})(?=(?::[^\s@]{0,20})?@[\w[])/g,
  ],
  [
    'password',
    hint(' login |redis-cli'),
    /((?:\b(?:docker|podman|buildah|skopeo|nerdctl|oras|registry|oc|az|cf) login(?: [^\n|;&]{0,200}?)? -p|\bredis-cli(?: [^\n|;&]{0,200}?)? -a)(?<! (?:with|without|using|and|or|the) -.)[ =]+(?!-|\d+:\d))("[^"\n]+"|'[^'\n]+'|[^\s"'`]+)/g,
  ],
  [
    'password',
    hint("PASSWORD '|password '|IDENTIFIED |identified "),
    /(\b(?:(?:create|alter) (?:user|role)|grant) [^\n;]{1,120}? (?:password|identified (?:with \w+ )?by) +)('(?![$#]\{|\$\w+'|%s'|\?'|[{<"])[^'\n]+')/gi,
  ],
  ['password', hint('assword>|ASSWORD>'), /(<(?:\w{1,40}[:._-])?password>)([^\s<]{3,512})(?=<\/)/gi],
  [
    'token',
    hint('ookie:|ookie":'),
    /(=(?=[\w%.~+/:|-]{20})(?<!Domain=)(?<=\b[Cc]ookie"?: [^\n]{1,400}))((?=[^\s;]{0,200}\d)[\w%.~+/:=|-]{20,})/g,
  ],
];

const REFERENCE = /^(?:[$<{%([*&!=~/]|#\{|@[\w.]+@$|\?$|\.\.?\/|\\|…|\.\.\.)|\$[{(]|\[redacted/;
const PLACEHOLDER =
  /^(?:true|false|null|nil|none|undefined|str(?:ing)?|yes|no|on|off|required|optional|(?:un)?set|empty|missing|present|hidden|masked|x+|pass(?:word)?|secret|token|include|omit|read|write)$|^your[-_ ]|[-_]here$|redacted|\*{3}|\.\.\.$/i;

const marker = (kind: string): string => `[redacted ${kind}]`;

/** A name such as `token` is common in code and prose, so the value has to look like a literal secret too. */
function isLiteral(name: string, lead: string, value: string, quoted: boolean): boolean {
  const password = /pass|pwd/i.test(name);
  if (/(?:by|com|first|second)[_-]?pass$/i.test(name) || value.length < (password ? 3 : 6)) return false;
  // NAME=value as in a shell or an env file, where even a plain word is the value itself.
  if (/\w=$/.test(lead) && (name === name.toUpperCase() || name.startsWith('--')))
    return !/^\w+(?:\.\w+)*[([]|^(?:process|os)\.env/.test(value);
  return password ? isLiteralPassword(lead, value, quoted) : isLiteralKey(lead, value, quoted);
}

const looksRandom = (value: string): boolean => /\d/.test(value) && /[a-z]/i.test(value);
const looksLikeCode = (value: string): boolean => /[([<{]|^[a-z_]\w*(?:\.[a-z_]\w*)+$/i.test(value);

function isLiteralPassword(lead: string, value: string, quoted: boolean): boolean {
  if (quoted) return !/ .* /.test(value);
  if (looksLikeCode(value)) return false;
  return /\w=$/.test(lead) ? !/pass|pwd/i.test(value) : looksRandom(value) && value.length >= 6;
}

function isLiteralKey(lead: string, value: string, quoted: boolean): boolean {
  if (quoted) return !value.includes(' ') && (looksRandom(value) || value.length >= 24);
  return !looksLikeCode(value) && looksRandom(value) && (/\w=$/.test(lead) || value.length >= 12);
}

function kindOfName(name: string): string {
  if (/pass|pwd/i.test(name)) return 'password';
  if (/key/i.test(name)) return 'api-key';
  return /token/i.test(name) ? 'token' : 'secret';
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

/** Letters and digits in a run, as no name, version or date has them. */
const looksIssued = (value: string): boolean =>
  value.length >= 8 &&
  !/[\s$]/.test(value) &&
  /\d[A-Za-z]+\d/.test(value) &&
  /[a-z].*[A-Z]|[A-Z].*[a-z]|\w{24}/.test(value);

function redactPlace(text: string, { kind, pattern, within }: Place, found: Found): string {
  const inside = (part: string): string =>
    part.replace(pattern, (whole, lead: string, raw: string) => redactValue(kind, lead, raw, '', found) ?? whole);
  return within ? text.replace(within, inside) : inside(text);
}

/**
 * Makes a text safe to store and show: no terminal escapes, and `[redacted KIND]` in place of each secret.
 * What was removed is added to `secrets`, by kind.
 */
export function redact(original: string, secrets?: Secret[]): string {
  const hints = HINTS.in(original);
  if (!hints) return original;
  if (!(hints & UNSAFE)) return withoutSecrets(original, hints, secrets);
  const text = plain(original);
  return withoutSecrets(text, HINTS.in(text), secrets);
}

function withoutSecrets(original: string, hints: number, secrets?: Secret[]): string {
  let text = original;
  // Markers are numbered behind a control character until the end, when their positions are known.
  const removed: Omit<Secret, 'at'>[] = [];
  const found = (kind: string, value: string, sure = true): string =>
    `[redacted\0${removed.push({ kind, value, ...(!sure && { doubtful: true }) }) - 1}]`;
  if (hints & TOKEN_HINT)
    text = text.replace(ANY_TOKEN, (token, ...groups: unknown[]) =>
      found(TOKENS[groups.indexOf(token)]?.[0] ?? 'secret', token),
    );
  for (const [kind, needed, pattern] of VALUES) {
    if ((hints & needed) !== needed) continue;
    text = text.replace(
      pattern,
      (whole, lead: string, raw: string, at: number, all: string) =>
        redactValue(kind, lead, raw, all.slice(Math.max(0, at - 64), at), found) ?? whole,
    );
  }
  const places = [
    ...(hints & PLACE_HINTS ? placesIn(text) : []),
    ...(hints & LOGIN ? loginsIn(text) : []),
    ...(hints & RANDOM ? labelledIn(text) : []),
  ];
  for (const place of places)
    text = redactPlace(text, place, (kind, value) => found(kind, value, place.sure === true && looksIssued(value)));
  if (removed.length === 0) return text;

  let growth = 0;
  return text.replace(/\[redacted\0(\d+)\]/g, (numbered, index: string, at: number) => {
    const secret = removed[Number(index)] ?? { kind: 'secret', value: '' };
    secrets?.push({ ...secret, at: at + growth });
    growth += marker(secret.kind).length - numbered.length;
    return marker(secret.kind);
  });
}

/** For text that leaves this machine: hides e-mail addresses, and whose home folder a path is in. */
export function maskIdentity(text: string, home: string): string {
  const escaped = escapeRegExp(home);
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
