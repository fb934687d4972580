import { anyOf } from '../../base/text.ts';

/** What kind of thing went wrong. It decides what it takes to make a note: see `dream/worth.ts`. */
export type Cause =
  /** The command cannot work as it is put: the program, the option or the task does not exist. */
  | 'usage'
  /** Something has to be installed, started or set first. */
  | 'setup'
  /** The network or a remote service failed, which says nothing about the next time. */
  | 'network'
  /** Another process held a lock. */
  | 'lock'
  /** The error may or may not be about this one moment. */
  | 'unclear'
  /** It is nearly always about the work in hand: one test, one build, one call of a tool. */
  | 'slip';

interface KnownError {
  cause: Cause;
  pattern: RegExp;
  /** A test runs these. */
  example: string;
}

/** It is the same failure whichever program meets it. Stored keys depend on which list an error is in. */
const OF_THE_MACHINE: KnownError[] = [
  {
    cause: 'usage',
    pattern: /command not found|\S: not found(?![^\n])|not recognized as (?:an internal|the name)/,
    example: 'sh: 1: yarn: not found',
  },
  {
    cause: 'setup',
    pattern: /executable (?:file )?(?:not found|doesn't exist)|shared (?:object|librar)|externally.managed.environment/,
    example: 'error: externally-managed-environment',
  },
  {
    cause: 'setup',
    pattern: /\bE(?:BADENGINE|RESOLVE)\b|NODE_MODULE_VERSION|ERR_OSSL|\bJAVA_HOME\b|dubious ownership/,
    example: 'npm error ERESOLVE unable to resolve dependency tree',
  },
  {
    cause: 'setup',
    pattern:
      /no module named|cannot find (?:module|package) ['"](?!\.)|could not resolve ['"](?!\.)|cannot load such file/,
    example: "ModuleNotFoundError: No module named 'yaml'",
  },
  {
    cause: 'setup',
    pattern: /\bEADDRINUSE\b|address already in use|port is already|out of memory/,
    example: 'Error: listen EADDRINUSE :::3000',
  },
  {
    cause: 'setup',
    pattern: /cannot connect to the docker|daemon is not running|could not connect to (?:the )?(?:server|database)/,
    example: 'Cannot connect to the Docker daemon',
  },
  { cause: 'setup', pattern: /\bECONNREFUSED\b|connection refused/, example: 'connect ECONNREFUSED 127.0.0.1:5432' },
  {
    cause: 'unclear',
    pattern: /\bE(?:ACCES|PERM|NOSPC|MFILE|ROFS)\b|no space left|too many open files|read-only file system/,
    example: 'EPERM: operation not permitted',
  },
  {
    cause: 'lock',
    pattern: /\.lock'?: file exists|could not get lock|database is locked/,
    example: "Unable to create '.git/index.lock': File exists.",
  },
  {
    cause: 'network',
    pattern: /\bENOTFOUND\b|could not resolve host|certificate verify failed/,
    example: 'Could not resolve host: example.com',
  },
];

/** The program was called in a way that it does not support, or needs setting up first. */
const OF_THE_PROGRAM: KnownError[] = [
  {
    cause: 'usage',
    pattern:
      /\b(?:unknown|unrecognized|invalid|illegal|unexpected|no such) (?:shorthand )?(?:flag|option|argument|switch)/,
    example: 'unknown flag: --stat',
  },
  {
    cause: 'usage',
    pattern:
      /\b(?:unknown|unrecognized|invalid|no such) (?:(?:sub)?command|task|skill|json field)|is not a \w+ command/,
    example: "error: unrecognized subcommand 'bun'",
  },
  {
    cause: 'usage',
    pattern: /missing script|script not found|no rule to make target|couldn't find a script|no task \S+ found/,
    example: 'npm error Missing script: "check"',
  },
  {
    cause: 'usage',
    pattern: /flag provided but not defined|accepts at most|build constraints exclude|agent type \S+ not found/,
    example: 'accepts at most 1 arg(s), received 3',
  },
  {
    cause: 'setup',
    pattern: /unsupported engine|requires (?:node|python|go|ruby|java)\b|cannot find main module/,
    example: 'This package requires Node 22',
  },
  {
    cause: 'setup',
    pattern: /not logged in|not authenticated|authentication (?:failed|required)|improperlyconfigured/,
    example: 'You are not logged in',
  },
  {
    cause: 'setup',
    pattern: /(?:relation|database|role) \S+ does not exist|no such table|pending migration|migrations are pending/,
    example: 'relation "users" does not exist',
  },
  {
    cause: 'unclear',
    pattern: /permission denied|env(?:ironment)? var(?:iable)?s?\b/,
    example: './deploy.sh: Permission denied',
  },
];

/** These take precedence, and make no line of a test's output count. */
const PASSING: KnownError[] = [
  {
    cause: 'network',
    pattern:
      /\bE(?:CONNRESET|TIMEDOUT|AI_AGAIN|NETUNREACH|HOSTUNREACH)\b|connection (?:reset|closed|error)|socket hang up/,
    example: 'read ECONNRESET',
  },
  {
    cause: 'network',
    pattern:
      /timed? ?out\b|deadline exceeded|stream closed|unexpected eof|\b(?:tls|ssl)[ _]|rate limit|too many requests/,
    example: 'net/http: TLS handshake timeout',
  },
  {
    cause: 'network',
    pattern:
      /unable to access 'http|error connecting to|failed to (?:connect|fetch)|fetch failed|no such host|\bnetwork\b/,
    example: 'error connecting to api.example.com',
  },
  {
    cause: 'network',
    pattern: /\b(?:http|status(?: code)?|error)\W{1,3}(?:429|5\d\d)\b|bad gateway|service unavailable|name resolution/,
    example: 'Request failed with status code 503',
  },
  {
    cause: 'lock',
    pattern: /\b(?:acquire|obtain|take|waiting for)\b.{0,30}\block\b|cannot lock|another \S+ (?:process|instance)/,
    example: 'Unable to acquire lock at .next/lock',
  },
];

const UNSET_VARIABLE = anyOf([
  /\b[A-Z]+_[A-Z_]+\b.{0,20}\b(?:not set|not defined|unset|missing|required|must be set)/,
  /(?:[Mm]issing|KeyError:) .{0,20}\b[A-Z]+_[A-Z_]+\b/,
]);

export const KNOWN_ERRORS = [...OF_THE_MACHINE, ...OF_THE_PROGRAM, ...PASSING];

const patternOf = (errors: KnownError[]): RegExp =>
  anyOf(
    errors.map(({ pattern }) => pattern),
    'i',
  );
const MACHINE = patternOf(OF_THE_MACHINE);
const PROGRAM = patternOf(OF_THE_PROGRAM);
/** "unknown flag: --timeout" is no network error, so a command that cannot work is tried first. */
const BY_PRECEDENCE = (['usage', 'network', 'lock', 'setup', 'unclear'] as const).map((cause) => ({
  cause,
  pattern: patternOf(KNOWN_ERRORS.filter((known) => known.cause === cause)),
}));

export const isOfTheMachine = (line: string): boolean => MACHINE.test(line);

/** Whether the text names something other than the code as what went wrong. */
export const namesCause = (text: string): boolean =>
  MACHINE.test(text) || PROGRAM.test(text) || UNSET_VARIABLE.test(text);

/** Undefined for an error of no known kind. */
export function causeNamedIn(line: string): Cause | undefined {
  const named = BY_PRECEDENCE.find(({ pattern }) => pattern.test(line))?.cause;
  return UNSET_VARIABLE.test(line) && (named ?? 'unclear') === 'unclear' ? 'setup' : named;
}
