import { itemsOf } from '../../language/sentences.ts';
import type { DenyCommand } from '../../rules/kinds/deny-command.ts';
import { type Check, checking, clause, type Form, forEvery, type Setting, SPAN } from './check.ts';
import {
  areRivals,
  codeOf,
  installing,
  programOf,
  runCommand,
  spelledCommand,
  unslashed,
  usedCommand,
} from './commands.ts';
import { deedsIn } from './git-deeds.ts';
import { globOf } from './places.ts';

const FLAG = /^--?[A-Za-z][\w-]*(?:[ =][\w@./:=-]+)?$/;
const TO_INSTALL =
  /,? (?:for|to install|when) (?:all )?(?:install(?:s|ing)?(?: packages| dependencies)?|packages|dependencies|deps|(?:package|dependency) management)\b/i;
const FOR_ALL = /,? (?:for (?:all|every|running)|to run) [\w /]+?(?=,| instead| rather| \(|$)/i;

const denying = (command: string, more: Partial<DenyCommand> = {}, allows: string[] = []): Check =>
  checking({ kind: 'deny-command', command, ...more }, allows);

function flagsIn(list: string): string[] | null {
  const flags = itemsOf(list.replace(/^the | (?:flag|option)s?$/g, '')).map((item) => codeOf(item) ?? item);
  return flags.every((flag) => FLAG.test(flag)) ? flags : null;
}

/** What follows the command and narrows it, as in "from the root". Null if it is not understood. */
function conditionsIn(tail: string, setting: Setting): ((command: string) => Check[]) | null {
  const [, word = '', rest = ''] = /^(\S+) (.+)$/.exec(tail) ?? [];
  const flags = flagsIn(rest);
  if (word === 'with' && flags) return (command) => flags.map((flag) => denying(`${command} ${flag}`));
  if (word === 'without' && flags?.length === 1) return (command) => [denying(command, { without: flags })];
  if (/^(?:without|with no) (?:any |an? )?(?:arguments?|args|filters?|(?:file |test )?(?:path|file)s?)$/.test(tail))
    return (command) => [denying(command, { bare: true })];
  if (!/^(?:in|from|at|on)$/.test(word)) return null;
  if (/^(?:the )?(?:(?:repo|repository|project|monorepo|workspace) )?root(?: (?:folder|directory))?$/.test(rest))
    return (command) => [denying(command, { inFolder: ['.'] })];
  const branch = /^(?:the )?(main|master)(?: branch)?$/.exec(codeOf(rest) ?? rest)?.[1];
  if (branch) return (command) => [denying(command, { onBranch: [branch] })];
  const folder = globOf(rest, setting, true);
  return folder?.endsWith('/**') ? (command) => [denying(command, { inFolder: [folder] })] : null;
}

function gitChecks(words: string, { written }: Setting): Check[] {
  const deeds = deedsIn(words);
  // "Never push", said in passing, is about the work in hand.
  if (!written && deeds.some(({ whole }) => whole)) return [];
  return deeds.map(({ rule, whole }) => checking(whole ? { ...rule, action: 'ask' } : rule));
}

function deniedCommands(list: string, runs: boolean, setting: Setting): Check[] {
  const items = itemsOf(unslashed(list.replace(/^the (.+) (?:command|script)s?$|(.+) commands?$/, '$1$2')));
  // In "`git add -A` or `-u`", the second is the same command.
  const opening = usedCommand(items[0] ?? '', setting)?.replace(/ (?:-\S+|\.)$/, '');
  return forEvery(items, (item) => {
    const command = runs ? runCommand(item, setting) : usedCommand(item, setting);
    const flag = opening && flagsIn(item)?.[0];
    const named = command ? [] : gitChecks(item, setting);
    if (named.length || !(command ?? flag)) return named;
    return [
      denying(
        command ?? `${opening} ${flag}`,
        runs && command && !command.includes(' ') && setting.written ? { viaLaunchers: true } : {},
      ),
    ];
  });
}

function replaced(item: string, wanted: string, toInstall: boolean): Check[] {
  const command = spelledCommand(item);
  const bothMarked = codeOf(item) !== undefined && wanted.includes(' ');
  if (!command || !(command.includes(' ') || areRivals(command, wanted) || bothMarked)) return [];
  // npm comes with Node and has uses beside its rivals, such as `npm view`. What does harm is its lock file.
  const isNarrowed = command === 'npm' || (!command.includes(' ') && toInstall);
  const denied = isNarrowed ? installing(command) : command;
  // Nobody means the `grep` at the end of a pipe, and a rule cannot leave that out.
  if (denied === 'grep') return [checking({ kind: 'deny-command', command: denied, action: 'warn' }, [wanted])];
  return denied ? [denying(denied, {}, [wanted, ...(programOf(wanted) === 'uv' ? ['uv pip install'] : [])])] : [];
}

function requiring(flagWords: string, deed: string, setting: Setting): Check[] {
  const flags = flagsIn(flagWords);
  const named = deed.replace(/^(?:you |running |run |using |every |all |each )+/, '');
  const [gitDeed, other] = deedsIn(named);
  const command = runCommand(named, setting) ?? (gitDeed?.whole && !other ? gitDeed.rule.command : null);
  return flags && command ? [denying(command, { without: flags }, [`${command} ${flags.join(' ')}`])] : [];
}

const FLAGS = `((?:the )?${SPAN}(?:(?:,| and) ${SPAN})*(?: flags?| options?)?)`;

export const COMMAND_FORMS: Form[] = [
  {
    name: 'a use of Git, by its name',
    pattern: clause('never (?:use |do |pass )?(.+)'),
    checks: ([words = ''], setting) => gitChecks(words.replace(/^the (?=`?--)/, ''), setting),
    matches: [
      'never force-push',
      'never commit or push to `main`',
      'never bypass the pre-commit hooks',
      'never merge PRs',
    ],
    rejects: ['never force-push to a shared branch', 'never commit secrets'],
  },
  {
    name: 'a command under a condition',
    pattern: clause('never (?:run|execute|use|call|invoke) (.+?) ((?:with|without|in|from|at|on) .+)'),
    checks([list = '', tail = ''], setting) {
      const narrowed = conditionsIn(tail, setting);
      return forEvery(itemsOf(list), (item) => {
        const command = spelledCommand(item) ?? (codeOf(item)?.includes(' ') ? runCommand(item, setting) : null);
        return command && narrowed ? narrowed(command) : [];
      });
    },
    matches: [
      'never run `pytest` without arguments',
      'never run `pnpm build` from the repo root',
      'never use `git add` with `-A`',
    ],
    rejects: ['never run `pnpm build` in CI', 'never run `terraform apply` on Fridays'],
  },
  {
    name: 'a command',
    pattern: clause('never (?:(run|running|execute|invoke|start) |(?:use|using|do|call) )?(.+)'),
    checks: ([runs, list = ''], setting) => deniedCommands(list, runs !== undefined, setting),
    matches: ['never use npm or yarn', 'never run `./deploy.sh prod`', 'never use `git add -A` or `--all`'],
    rejects: ['never use git submodules', 'never run `build`', 'never use `jest`'],
  },
  {
    name: 'a job that a command must not do',
    pattern: clause(`never \\w+(?: \\w+){1,3} (?:via|with|using|through) (${SPAN})(?: or [a-zA-Z ]+)?`),
    checks([words = ''], setting) {
      const command = codeOf(words)?.includes(' ') && runCommand(words, setting);
      return command && !/^git (?:commit|push)$/.test(command) ? [denying(command)] : [];
    },
    matches: ['never change the schema with `prisma db push`'],
    rejects: ['never edit files with `sed`'],
  },
  {
    name: 'one command in place of another',
    pattern: clause(
      '(?:uses? |run )?(.+?)(?:,? \\(?(?:and )?(?:not|never)|,? instead of|,? rather than) (?:use |run )?(.+?)\\)?',
    ),
    checks([better = '', worse = '']) {
      const trimmed = (words: string): string =>
        words
          .replace(TO_INSTALL, '')
          .replace(FOR_ALL, '')
          .replace(/ (?:directly|exclusively|only|in this (?:repo|project))$|^(?:bare|plain|raw) /, '');
      const wanted = spelledCommand(trimmed(better)) ?? codeOf(trimmed(better));
      const toInstall = TO_INSTALL.test(`${better} ${worse}`);
      return wanted ? forEvery(itemsOf(unslashed(trimmed(worse))), (item) => replaced(item, wanted, toInstall)) : [];
    },
    matches: ['use pnpm, not npm', 'use `bun test` instead of `jest`', 'use `uv` for all Python work, never pip'],
    rejects: ['use vitest, not jest', 'use npm, not just pnpm', 'use `pnpm` in web/, not `npm`'],
  },
  {
    name: 'an option that a command needs',
    pattern: clause(`(?:use|pass|add|include) ${FLAGS} (?:when|whenever|with|for|on|to) (.+)`),
    checks: ([flags = '', deed = ''], setting) => requiring(flags, deed, setting),
    matches: ['use `--signoff` when committing', 'pass `--frozen-lockfile` to `pnpm install`'],
    rejects: ['use `--verbose` when debugging'],
  },
  {
    name: 'a command and the option that it needs',
    pattern: clause(
      `(?:run|use|call) (${SPAN}) with ${FLAGS}|(commit|push|(?:create|open) [\\w ]+) (?:with|using) ${FLAGS}|when(?:ever)? (.+), (?:always )?(?:use|pass|add|include) ${FLAGS}`,
    ),
    checks(parts, setting) {
      const [deed = '', flags = ''] = parts.filter(Boolean);
      return requiring(flags, deed, setting);
    },
    matches: ['run `vitest` with `--run`', 'when creating a PR, always pass `--draft`', 'commit with `-s`'],
    rejects: ['run `vitest` with `happy-dom`'],
  },
  {
    name: 'draft pull requests',
    pattern: clause(
      '(?:create|open) (?:all |new )?(?:prs|pull requests) (?:as drafts?|in draft(?: mode)?)|(?:all |new )?(?:prs|pull requests) must be (?:created|opened) as drafts?',
    ),
    checks: (_, setting) => requiring('--draft', 'create a PR', setting),
    matches: ['create PRs as drafts', 'all pull requests must be opened as draft'],
    rejects: ['open PRs as drafts while work goes on'],
  },
  {
    name: 'signed-off commits',
    pattern: clause(
      `(?:sign[- ]off (?:on )?(?:all |every |your )?commits?|(?:all |every )?commits? must be signed[- ]off)(?: with ${SPAN})?`,
    ),
    checks: (_, setting) => requiring('--signoff', 'commit', setting),
    matches: ['sign off every commit', 'all commits must be signed off with `-s`'],
    rejects: ['sign off releases'],
  },
  {
    name: 'a wrapper for every command',
    pattern: clause(`prefix (?:all |every )?(?:shell |bash |terminal )?commands? with (${SPAN})`),
    checks([span = '']) {
      const wrapper = codeOf(span) ?? '';
      // It only warns, because some program will not run behind the wrapper.
      return /^[a-z][\w -]*$/.test(wrapper)
        ? [checking({ kind: 'deny-command', command: '*', except: [wrapper], action: 'warn' })]
        : [];
    },
    matches: ['prefix all commands with `devbox run`'],
    rejects: ['prefix Python commands with `uv run`', 'prefix commands with `/`'],
  },
];

/** These forms also describe what can be done, so they are rules only after a word such as "always". */
export const NEED_EMPHASIS = new Set([
  'an option that a command needs',
  'a command and the option that it needs',
  'a wrapper for every command',
]);
