import { remembering } from '../base/remembering.ts';
import { shellWord } from '../base/text.ts';
import { disablesHooks } from './git-hooks.ts';
import { type Invoked, type Operand, type Shape, sameProgram, shapeOf } from './shape.ts';
import { type Step, withRunners } from './step.ts';
import { ASSIGNMENT, programName } from './words.ts';

// Whether a step is the command that a rule names, however it is spelt.

/** These honour `--dry-run`. A script may be handed the option and ignore it. */
const REHEARSES =
  /^(?:git (?:push|clean|add|rm|mv|commit|fetch)|npm (?:install|uninstall|update|ci|publish)|(?:pnpm|cargo) publish|pip install|(?:kubectl|helm) \w+)$/;

/** For Git's commands that otherwise change something: the words after them with which they only look. */
const ONLY_LOOKS: Record<string, RegExp> = {
  stash: /^(?:list|show)\b/,
  rebase: /^--(?:abort|quit)$/,
  merge: /^--(?:abort|quit)$/,
  worktree: /^list\b/,
  notes: /^(?:list|show)\b/,
  submodule: /^(?:status|summary)\b/,
  remote: /^(?:-v$|show\b|get-url\b|$)/,
  config: /(?:^| )(?:--get\S*|--list|-l)(?: |$)|^(?:--(?!unset)\S+ )*(?:get |list\b|\w+\.\S+$)/,
  branch: /^(?:-[avr]+ ?)*$|(?:^| )--(?:list|show-current|contains|merged|no-merged|all|remotes|sort|format)\b/,
  tag: /^$|(?:^| )(?:-l|--list|--contains|--points-at|--sort\S*)(?: |$)/,
};

/** Switches with which a test runner runs a few tests, or none. */
const NARROWS = /^(?:-h|--(?:lf|last-failed|co|collect-only|changed|onlyChanged|onlyFailures|list|listTests))$/;
/** Options whose value says how to run, and not what. */
const ONLY_TUNES = /^(?:-n|--(?:tb|reporter|maxfail|color|timeout|maxWorkers))$/;

/** A rule's command has words and quotes, and no other syntax. */
const invokedBy = remembering((command): Invoked & { stem: string } => {
  const words = (command.match(/(?:'[^']*'|"[^"]*"|\\.|\S)+/g) ?? []).map((word) =>
    word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, '$1$2$3'),
  );
  let at = 0;
  while (ASSIGNMENT.test(words[at] ?? '')) at++;
  const args = words.slice(at + 1).map((word) => (word.startsWith('$HOME') ? `~${word.slice(5)}` : word));
  const program = programName(words[at] ?? '');
  const stem = args.includes('--no-verify') ? '' : (/^[a-z]*/i.exec(program)?.[0] ?? '').toLowerCase();
  return { assignments: words.slice(0, at), program, args, stem };
});

const hasValue = ({ options, operands }: Shape, option: string, value: string): boolean =>
  options.get(option)?.includes(value) || operands.some(({ text, after }) => text === value && after.includes(option));

function hasOptions(rule: Shape, run: Shape, endsInDashes: boolean): boolean {
  return [...rule.options].every(([option, values]) => {
    // `git checkout -- .` is `git checkout .`, but `git checkout --` is not `git checkout`.
    if (option === '--' && !endsInDashes) return true;
    if (values.length) return values.every((value) => hasValue(run, option, value));
    return run.options.has(option) && run.options.get(option)?.at(-1) !== 'false';
  });
}

/** Each way to read a step's operands. Yarn alone installs. */
function readingsOf(run: Shape): Operand[][] {
  const { program, operands, written } = run;
  if (program === 'yarn' && !operands.length && !asksVersion(run)) return [[{ text: 'install', after: [] }]];
  if (program === 'yarn' && operands[0]?.text === 'workspace') return [operands, operands.slice(2)];
  return written.length > operands.length ? [operands, written] : [operands];
}

const asksVersion = ({ options }: Shape): boolean =>
  options.has('--version') || (options.has('-v') && options.size === 1);

/** The subcommand comes first, but for values of options. The rest keep their order, with anything between. */
function hasOperands(rule: Shape, run: Shape, given: Operand[]): boolean {
  const wanted = rule.operands.filter(({ text, after }) => !after.some((option) => hasValue(run, option, text)));
  // `lodash@4` is `lodash`.
  const is = (want: Operand, { text }: Operand): boolean => text === want.text || text.startsWith(`${want.text}@`);
  if (rule.flat) return wanted.every((want) => given.some((operand) => is(want, operand)));
  let from = 0;
  return wanted.every((want) => {
    const at = given.findIndex((operand, index) => index >= from && is(want, operand));
    const isVerb = want === rule.operands[0] && /^[a-z][\w:-]*$/.test(want.text);
    from = at + 1;
    return at >= 0 && (!isVerb || given.slice(0, at).every(({ after }) => after.length));
  });
}

function isRehearsal({ program, options, operands }: Shape): boolean {
  const values = options.get('--dry-run');
  if (!values || options.has('--no-dry-run') || /^(?:false|none)$/.test(values.at(-1) ?? '')) return false;
  return REHEARSES.test(`${program} ${operands[0]?.text}`);
}

/** A rule that names `git stash` and nothing more is not about `git stash list`, nor one on `git rebase` about backing out. */
function onlyLooks(rule: Shape, { args }: Step): boolean {
  const verb = rule.operands[0]?.text ?? '';
  if (rule.program !== 'git' || rule.operands.length > 1 || !Object.hasOwn(ONLY_LOOKS, verb)) return false;
  const namesMore = [...rule.options.keys()].some((option) => option !== '--global');
  return !namesMore && ONLY_LOOKS[verb]?.test(args.slice(args.indexOf(verb) + 1).join(' ')) === true;
}

/** PowerShell ignores letter case, and takes any start of a parameter's name. */
function isCmdlet([name, ...given]: string[], { program, args }: Invoked): boolean {
  const has = (word: string): boolean => given.some((one) => one === word || (/^-./.test(one) && word.startsWith(one)));
  return name === program.toLowerCase() && args.every((word) => has(word.toLowerCase()));
}

/**
 * Whoever denies `pytest` or `pip` by name alone often wants `uv run pytest` or `pip3` instead. So a name alone is found
 * behind a launcher only `viaLaunchers`.
 */
export function isCommand(step: Step, command: string, viaLaunchers = false): boolean {
  const named = invokedBy(command);
  if (!named.assignments.every((word) => runsUnder(step, word))) return false;
  if (!named.program) return true;
  if (step.cmdlet && /^[A-Z][a-z]+-[A-Z]/.test(named.program)) return isCmdlet(step.cmdlet, named);
  if (!named.args.length) return step.program === named.program && !step.guessed && (viaLaunchers || !step.launched);
  return hasArguments(step, named);
}

/** `NAME=*` stands for any value. */
const runsUnder = ({ assignments }: Step, wanted: string): boolean =>
  assignments.some((word) => word === wanted || (wanted.endsWith('=*') && word.startsWith(wanted.slice(0, -1))));

function hasArguments(step: Step, named: ReturnType<typeof invokedBy>): boolean {
  const rule = shapeOf(named);
  const isAboutHooks = rule.program === 'git' && rule.options.has('--no-verify');
  if (isAboutHooks && disablesHooks(step, rule.operands[0]?.text)) return true;
  if (sameProgram(step.program) !== rule.program) return false;
  const run = shapeOf(step);
  if (run.options.has('--help') && !rule.options.has('--help')) return false;
  if (isRehearsal(run) && !rule.options.has('--dry-run')) return false;
  if (!hasOptions(rule, run, named.args.at(-1) === '--') || onlyLooks(rule, step)) return false;
  return readingsOf(run).some((given) => hasOperands(rule, run, given));
}

/** Whether the step names nothing beyond the command: no file, no test and no value. Switches such as `-x` do not count. */
export function isBare(step: Step, command: string): boolean {
  const [rule, run] = [shapeOf(invokedBy(command)), shapeOf(step)];
  const isNarrowed = [...run.options].some(
    ([option, values]) =>
      !rule.options.has(option) && (NARROWS.test(option) || (values.length && !ONLY_TUNES.test(option))),
  );
  const isHandedMore = withRunners(step).some(({ program }) => program === 'xargs');
  return run.operands.length <= rule.operands.length && !isNarrowed && !isHandedMore && !isQuery(step);
}

/** It has a variable or a command's output where options could stand. */
export const mayHideOptions = (step: Step): boolean =>
  shapeOf(step).operands.some(({ text }) => /^\$[^/]*$/.test(text));

/** It only asks the program about itself. */
export const isQuery = ({ args }: Step): boolean => args.some((arg) => arg === '--help' || arg === '--version');

/** The letters that any spelling of the command has: `pip` of `.venv/bin/pip3 install`. Empty if there are none. */
export const stemOf = (command: string): string => invokedBy(command).stem;

export const spelt = ({ program, args }: Pick<Step, 'program' | 'args'>): string =>
  [program, ...args].map(shellWord).join(' ');
