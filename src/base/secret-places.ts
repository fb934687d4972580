import { anyOf } from './text.ts';

/** Where a secret stands in a command or a request, whatever it looks like. */
export interface Place {
  kind: string;
  /** Captures what leads up to the value, and the value. */
  pattern: RegExp;
  /** The command that the pattern is confined to. */
  within?: RegExp;
  /** Nothing but a credential belongs here. Elsewhere a value may as well be a setting or an id. */
  sure?: true;
}

/** Joins patterns into one. None of the parts may capture. */
const all = (...parts: RegExp[]): RegExp => new RegExp(parts.map(({ source }) => `(?:${source})`).join(''));
const after = (lead: RegExp, value: RegExp, next = /(?:)/, flags = 'g'): RegExp =>
  new RegExp(`(${lead.source})(${value.source})(?=${next.source})`, flags);

const WORD = /\\"[^"\n]{1,512}\\"|"(?:[^"\\\n]|\\.){1,4096}"|'[^'\n]{1,4096}'|[^\s"'`|;&<>\\]{1,4096}/;
const GAP = /(?:[ \t]|\\\r?\n){1,40}/;
/** Any word but another option, a mapping of ports, or the rest of a sentence about the option. */
const ARGUMENT = all(
  /(?![-#]|[\d.]{1,15}:\d|\d>|["']{2}|(?:a|an|and|are|args?|argument|as|at|but|by|can|flags?|for|from|if|in|instead|is|it|of|options?|or|parameter|so|that|the|then|to|values?|was|when|which|will|with)[.,:)]?(?![^\s`]))(?=\S\S\S)/,
  WORD,
);
/** Where prose, code and names stand too, a value has a digit beside its letters, or is long and in both cases. */
const ODD =
  /(?=[^\s"'&;]{8})(?:(?=[^\s"'&;]{0,200}\d)(?=[^\s"'&;]{0,200}[A-Za-z])|\d{16}|(?=[A-Za-z]{20})(?:[a-z]{0,3}[A-Z]{1,3}(?![A-Z])){6})/;
const ODD_ARGUMENT = all(new RegExp(`(?=\\\\?["']?${ODD.source})`), ARGUMENT);
const ODD_TOKEN = all(ODD, /[\w%+][\w%.~+/:|=-]{7,4096}/);

/** A command to its end. It is matched once and then searched, so that no pattern has to look far ahead. */
const REST = /(?:\\\r?\n|\\.|"[^"]{0,2000}"|'[^']{0,2000}'|[^\n|;&`]){0,2000}/;
const command = (name: RegExp): RegExp => new RegExp(all(/\b/, name, /(?=\s)/, REST).source, 'g');
const flag = (names: RegExp): RegExp => all(/\s/, names, anyOf([/=/, GAP]));

/** Commands that read a password, and those that keep a value among secrets. */
const SIGNS_IN =
  /--(?:password|passphrase|token|secret)-(?:stdin|fd)|--with-(?:token|api-key)|\bsudo(?: -[uUgp] \S{1,40}| -\w{1,9}){0,4} (?:-[a-zA-Z]{0,4}S|--stdin)|-pass(?:in|out)? stdin|\b(?:(?:ch|ht|smb|vnc)?passwd|kinit|cryptsetup|login|su)(?![^\s"'`;)])/;
const STORES =
  /\b(?:secrets?[ :](?:put|set|create|add|bulk|import|update|versions add)|env[ :](?:add|set|create|update)|variables? set|(?:put-parameter|(?:create|update|put)-secret(?:-value)?)|create secret|kv (?:put|patch)|vault write|(?:go)?pass insert|secret-tool store|keyring set|kubeseal|encrypt_string|git credential(?:-\w{1,20})?)(?![\w-])/;

const PRINT = all(/\b(?:echo|printf|yes|Write-Output)(?: -[neE-]{1,3}){0,2} /, /(?:["']?(?:%[sb]|\\n){1,6}["']? )?/);
const PRINTED = all(anyOf([WORD, /"[^"]{1,4096}"|'[^']{1,4096}'/]), /(?: [^\s|;&<>`\\]{1,200}){0,3}/);
const PIPE = /(?:\s|\\\r?\n){0,20}\|(?!\|)(?:\s|\\\r?\n){0,20}(?:(?:tr|base64)\b[^\n|]{0,30}\| ?)?/;
const NO_FILTER = /(?!\s|\\\r?\n|(?:[ef]?grep|rg|sed|awk|tee|jq|xargs)\b)(?:\\\r?\n|[^\n|;&]){0,200}?/;
const HERE_DOCUMENT = /<<-? ?["']?\w{1,20}["']?/;

/** What a command is given on its standard input. */
const fedTo = (taker: RegExp): RegExp[] => [
  after(PRINT, PRINTED, all(PIPE, NO_FILTER, taker)),
  after(all(taker, /(?:\\\r?\n|[^\n|;&]){0,200}?<<< ?/), WORD),
  after(
    all(
      anyOf([all(taker, /[^\n|;&]{0,200}?/, HERE_DOCUMENT), all(HERE_DOCUMENT, PIPE, NO_FILTER, taker, /.{0,200}/)]),
      /\r?\n/,
    ),
    /\S{1,4096}/,
    /\r?\n/,
  ),
];

const INPUT: Place[] = [
  ...fedTo(SIGNS_IN).map((pattern): Place => ({ kind: 'password', pattern, sure: true })),
  ...fedTo(STORES).map((pattern) => ({ kind: 'secret', pattern })),
  {
    kind: 'password',
    pattern: after(all(PRINT, /["']?[\w.@-]{1,80}:/), /[^\s"'|]{1,512}/, /["']? ?\| ?base64(?! -+d)/),
  },
];

/** Programs, and what leads up to the password among their arguments. */
const PASSWORD_ARGUMENTS: [program: RegExp, lead: RegExp, value?: RegExp][] = [
  [
    /curl|https?|xh|lftp|smbclient/,
    /\s(?:-[a-zA-Z]{0,4}[uUa]|--(?:proxy-)?user|--auth)[ =]?["']?[^\s:,%"'/]{0,128}[:,%](?!\/\/)/,
  ],
  [
    /mongo(?:sh|dump|restore|export|import|stat|top)?|cqlsh|cypher-shell|rabbitmqadmin|twine|sshpass(?= \\)|(?:un)?lock-keychain|create-keychain/,
    flag(/-p/),
  ],
  [/(?:docker|podman|registry|oc|az|cf) login/, flag(/-p/)],
  [/mysql\w{0,9}|mariadb[\w-]{0,9}|7z[az]?|(?:un)?rar/, /\s-p/],
  [/sqlcmd|bcp|[io]sql|mssql-cli|ipmitool|mosquitto_[ps]ub|(?:un)?zip|ssh-keygen|security import/, /\s-P ?/],
  [/(?:redis|valkey|keydb)-cli/, anyOf([flag(/-a/), / (?:AUTH|auth) (?:default )?/])],
  [/ldap[a-z]{3,7}|add-(?:generic|internet)-password/, flag(/-w/)],
  [/ssh-keygen/, flag(/-N/)],
  [/openssl/, anyOf([flag(/-k|-hmac/), /\s["']?pass:/])],
  [/htpasswd/, /^htpasswd(?= -\w*b)(?: -\w+(?: \d+)?){1,4}(?: [^\s[-]\S{0,200}){1,2} /],
  [/rabbitmqctl/, / (?:add_user|change_password) \S{1,80} /],
  [/mysqladmin|nmcli/, / password /],
  [/sqlplus|(?:exp|imp)dp/, /\s["']?\w{1,40}\//, /[^\s@"'/]{3,128}(?=@| as |$)/],
  [/ConvertTo-SecureString/, /^\S+ (?:-(?:String|AsPlainText|Force) ){0,3}(?=["'])/],
  [/nuget push/, flag(/-k/)],
  [/curl/, flag(/-u|--user/), all(ODD, /[\w-]{16,200}(?=:(?:\s|$))/)],
  [/vercel|codecov|doctl|influx/, flag(/-t/), ODD_ARGUMENT],
  [/mc alias set/, /^mc alias set(?: \S{1,200}){3} /],
  [/vault|cargo|ngrok/, / (?:login|unseal|(?:add-)?authtoken) (?!\w+=)/, ODD_ARGUMENT],
];

const SECRET_WORD = /pass(?:word|wd|phrase)?|secret|token|key|auth|credentials?/;
const SETS = /\b(?:(?:config(?:ure)?|secrets?|env|variables?)[ :]set|config|setenv|setx)(?: --?[\w-]{1,20}){0,3} /;

const ARGUMENTS: Place[] = [
  ...PASSWORD_ARGUMENTS.map(
    ([program, lead, value = ARGUMENT]): Place => ({
      kind: 'password',
      within: command(program),
      pattern: after(lead, value),
      sure: true,
    }),
  ),
  { kind: 'token', within: command(/curl/), pattern: after(/(?:\s(?:-b|--cookie) ["']?|; )[\w.-]{1,80}=/, ODD_TOKEN) },
  {
    kind: 'secret',
    within: command(STORES),
    pattern: after(
      anyOf([flag(/-b|--body|--value|--secret-string/), /(?:\s|--from-literal=)["']?(?!-)[\w.-]{1,80}=(?!@)/]),
      ARGUMENT,
    ),
  },
];

const OPTIONS: Place[] = [
  {
    kind: 'password',
    pattern: after(
      flag(
        /--?(?:[a-z]{1,20}-){0,3}(?:[Pp]ass(?:word|wd|phrase)|(?:src|dest)?(?:store|key)pass)(?<!(?:no|ask|prompt|show|reset)-\w+)/,
      ),
      ARGUMENT,
    ),
  },
  {
    kind: 'secret',
    pattern: after(
      all(
        flag(
          /--?[a-z\d-]{0,40}(?:token|secret|(?:api|access|secret|account|auth|private|license|master)-?key|-(?:key|pass|pwd?|pat|auth|creds|credentials|bearer))/,
        ),
        /(?!id=|\S{1,200}\.[a-z]{2,4}(?!\S))/,
      ),
      ODD_ARGUMENT,
      undefined,
      'gi',
    ),
  },
];

const SETTINGS: Place[] = [
  {
    kind: 'secret',
    pattern: after(
      all(SETS, /(?=\S{1,200} )(?!\S*signingkey)\S{0,200}?/, SECRET_WORD, /(?![a-z])\S{0,40} (?:--secret )?/),
      ODD_ARGUMENT,
      undefined,
      'gi',
    ),
  },
  { kind: 'secret', pattern: after(/\b(?:secrets? set|set --secret) [\w"'][^\s=]{0,200} /, ODD_ARGUMENT) },
];

const VARIABLES: Place[] = [
  {
    kind: 'password',
    pattern: after(
      /(?:\b|_|SSH|DB|PG)(?<!(?:FIRST|SECOND|TESTS?|ALL)_)(?:PASS|PW)=/,
      all(/(?!["']?(?:\d{1,5}\b|PASS|\\|\W{1,9}\s))(?=\S{4})/, ARGUMENT),
    ),
    sure: true,
  },
  { kind: 'token', pattern: after(/(?:\b|_)(?:PAT|AUTH|CREDS|JWT|BEARER)=["']?/, ODD_TOKEN), sure: true },
  {
    kind: 'secret',
    pattern: after(
      /(?:KEY|SALT|PEPPER|COOKIE|SESSION|(?:PASS(?:WORD)?|SECRET|TOKEN|KEY)(?:_[A-Z\d_]{1,30}|\d|S))=(?<!(?:PUB|CACHE)\w{0,60}=|_(?:FILE|PATH|DIR|URL|URI|NAME|ID|ARN|TTL|TYPE|ALGORITHM)=)["']?/,
      all(/(?=\S{12})/, ODD_TOKEN),
    ),
  },
];

const HEADERS: Place[] = [
  {
    kind: 'token',
    pattern: after(/authorization\\?["']?: ?\\?["']?(?:[a-z-]{2,20}[ =])?/, ODD_TOKEN, /[\s"'`\\,]|$/, 'gi'),
    sure: true,
  },
  {
    kind: 'token',
    pattern: after(
      /-(?<!(?:idempotency|cache|websocket|public|ssh)-)(?:key|auth|signature)["']?: ?["']?/,
      all(/(?=\S{16})/, ODD_TOKEN),
      /[\s"'`\\,]|$/,
      'gi',
    ),
  },
  { kind: 'password', pattern: after(/\bpass: ["']/, ODD_TOKEN) },
];

const ADDRESSES: Place[] = [
  {
    kind: 'token',
    pattern: after(
      /[?&](?:[\w-]{0,30}(?:key|sig|signature|auth|pass|pwd?|jwt|session|sid|sessionid)|code|appid)=/,
      ODD_TOKEN,
      undefined,
      'gi',
    ),
  },
  { kind: 'token', pattern: after(/\/api\/webhooks\/\d{1,30}\/|\/bot\d{6,12}:/, /[\w-]{20,200}/), sure: true },
  { kind: 'token', pattern: after(/\/IncomingWebhook\/|\.(?:alchemy\.com|infura\.io)\/v\d\//, /[\w-]{20,200}/) },
];

const password = (lead: RegExp, value: RegExp, next?: RegExp): Place => ({
  kind: 'password',
  pattern: after(lead, value, next),
});

/** Formats in which a password has no name, or one that means something else elsewhere. Each comes after its hint. */
const LOGINS: [hint: RegExp, place: Place][] = [
  [/Pwd=/, password(/; ?Pwd=/, /[^\s;"']{3,200}/)],
  [/@tcp\(/, password(/\w:/, /[^\s:"']{3,200}/, /@tcp\(/)],
  [/pgpass/, password(/:(?:\d{2,5}|\*):[\w*-]{1,80}:[\w*.-]{1,80}:/, /[^\s"']{3,200}/)],
  [/requirepass /, password(/(?:^|\n|--)requirepass /, ARGUMENT)],
  [/"password" value=/, password(/"password" value=/, WORD)],
  [/auth=\(/, password(/auth=\(["'][^\n,]{1,80}, ?(?=["'])/, WORD)],
  [/net use /, password(/ \/user:\S{1,80} (?!\/)/, ARGUMENT)],
  [/freerdp /, password(/ \/p:/, WORD)],
  [/http-basic\./, password(/config http-basic\.\S{1,80} \S{1,80} /, ARGUMENT)],
  [/bundle config /, password(/bundle config [^\n:]{1,120} [\w.@-]{1,80}:(?!\/)/, ARGUMENT)],
];

export const LOGIN_HINT = anyOf(LOGINS.map(([hint]) => hint));

/** Places are searched only in a text that matches each of their hints. The first is the cheapest. */
const GROUPS: [hints: [RegExp, ...RegExp[]], places: Place[]][] = [
  [[/echo |printf |yes |-Output |<</, /\||<</, anyOf([SIGNS_IN, STORES, /base64/])], INPUT],
  [
    [
      / -[-A-Za-z]|[ :]set |login |unseal |token |_user |_password |-cli |mcli |sqlplus |pdp |kv p/,
      all(/\b/, anyOf([all(anyOf(PASSWORD_ARGUMENTS.map(([program]) => program)), /\s/), STORES])),
    ],
    ARGUMENTS,
  ],
  [[/ -[-A-Za-z]/, /pass|token|secret|key|-(?:pw|pat\b|auth|cred|bearer)/i], OPTIONS],
  [[/[ :]set |config |setenv |setx /, SETS], SETTINGS],
  [[/[A-Z\d]=/, /PASS|PW=|PAT=|AUTH=|CREDS|JWT|BEARER|KEY|SALT|PEPPER|COOKIE|SESSION|SECRET|TOKEN/], VARIABLES],
  [[/rization|RIZATION|-(?:[Kk]ey|KEY|[Aa]uth|AUTH|[Ss]ignature)["':]|pass: /], HEADERS],
  [[/[?&][\w-]{1,40}=|[Ww]ebhooks?\/|\/bot\d|\.(?:com|io)\/v\d/], ADDRESSES],
];

export const loginsIn = (text: string): Place[] => LOGINS.flatMap(([hint, place]) => (hint.test(text) ? place : []));

export const placesIn = (text: string): Place[] =>
  GROUPS.flatMap(([hints, places]) => (hints.every((hint) => hint.test(text)) ? places : []));
