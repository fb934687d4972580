import { type Grammar, grammarOf } from './grammars.ts';
import type { Step } from './steps.ts';
import { ASSIGNMENT, nameOf } from './words.ts';

type Named = Pick<Step, 'program' | 'args' | 'assignments'>;

interface Operand {
  text: string;
  /** The options just before it, if it may be the value of one. */
  after: string[];
}

/** A command in its one spelling. */
interface Shape {
  /** Each with its values. */
  options: Map<string, string[]>;
  operands: Operand[];
  flat: boolean;
}

/** After an option that reins does not know, these are still the subcommand and not its value. */
const VERBS =
  /^(?:run|exec|help|test|view|info|show|search|list|ls|get|describe|logs?|why|config|install|uninstall|add)$/;
/** `pnpm run install` is a script, but `pnpm run lint` and `pnpm lint` are one command. */
const BUILT_IN = /^(?:install|add|remove|update|publish|link|pack|audit|exec|dlx|init|deploy|prune)$/;
const NPM_SCRIPTS = /^(?:test|start|stop|restart)$/;
/** These honour `--dry-run`. A script may be handed the option and ignore it. */
const REHEARSES =
  /^(?:git (?:push|clean|add|rm|mv|commit|fetch)|npm (?:install|uninstall|update|ci|publish)|(?:pnpm|cargo) publish|pip install|(?:kubectl|helm) \w+)$/;

const sameProgram = (name: string): string =>
  name === 'docker-compose' ? 'docker' : name.startsWith('pip3') ? 'pip' : name;

const listed = (list: string | undefined, word: string): boolean => ` ${list} `.includes(` ${word} `);

function meaningsOf(word: string, { aliases = '' }: Grammar): string[] {
  const at = ` ${aliases}`.indexOf(` ${word}=`);
  return at < 0
    ? [word]
    : (aliases
        .slice(at + word.length + 1)
        .split(' ')[0]
        ?.split('+') ?? []);
}

/** The options in one word, and the value that is attached to the last. */
function optionsIn(word: string, grammar: Grammar): { names: string[]; value?: string } {
  const [, name = word, value] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
  if (grammar.longOptions) return { names: [name.replace(/^--/, '-')], value };
  if (word.startsWith('--') || !/^-[A-Za-z]/.test(word)) return { names: [name], value };
  const names: string[] = [];
  for (let at = 1; at < word.length; at++) {
    const letter = word[at] ?? '';
    if (!/[A-Za-z]/.test(letter) || listed(grammar.valued, names.at(-1) ?? '-'))
      return { names, value: word.slice(at).replace(/^=/, '') };
    names.push(`-${letter}`);
  }
  return { names };
}

/** Writes as the usual form what a program lets be said in another way. */
function respell(program: string, { options, operands }: Shape): void {
  const [verb = '', second = ''] = operands.map(({ text }) => text);
  if (program === 'git' && verb === 'push')
    for (const operand of operands.slice(1)) {
      if (operand.text.startsWith('+')) options.set('--force', []);
      if (/^:./.test(operand.text)) options.set('--delete', []);
      operand.text = operand.text.replace(/^\+?(?:[^:@/]*:(?!\/))?(?:refs\/heads\/)?/, '');
    }
  if (program === 'docker' && verb === 'container' && second !== 'prune') operands.shift();
  if (program === 'cargo' && verb.startsWith('+')) operands.shift();
  if (!/^(?:npm|pnpm|yarn|bun)$/.test(program)) return;
  if (options.get('--location')?.includes('global')) options.set('--global', []);
  const optional = program === 'npm' ? NPM_SCRIPTS.test(second) : !BUILT_IN.test(second) && program !== 'bun';
  if (verb === 'run' && second && optional) operands.shift();
  if (program === 'yarn' && verb === 'workspace') operands.splice(0, 2);
}

function shapeOf({ program: name, args: given }: Named): Shape {
  const program = sameProgram(name);
  const args = name === 'docker-compose' ? ['compose', ...given] : given;
  let grammar = grammarOf(program);
  const shape: Shape = { options: new Map(), operands: [], flat: grammar.flat === true };
  let after: string[] = [];
  let literal = false;
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? '';
    if (word === '--' && !literal) {
      literal = !grammar.passesOn;
      shape.options.set(word, []);
      after = [];
    } else if (literal || !/^-./.test(word)) {
      const isVerb = shape.operands.every((operand) => operand.after.length);
      const text = (isVerb && meaningsOf(word, grammar)[0]) || word.replace(/^\.\/(?=.)|(?<=.)\/+$/g, '');
      shape.operands.push({ text, after: isVerb && VERBS.test(text) ? [] : after });
      after = [];
      const own = isVerb ? grammarOf(`${program} ${text}`) : {};
      // Git's global options mean something else after the subcommand.
      if (own.aliases || (isVerb && program === 'git')) grammar = own;
    } else {
      const { names, value: attached } = optionsIn(word, grammar);
      const last = names.at(-1) ?? '';
      const value = attached ?? (listed(grammar.valued, last) ? args[++at] : undefined);
      for (const option of names)
        for (const meaning of meaningsOf(option, grammar)) {
          const values = shape.options.get(meaning) ?? [];
          shape.options.set(meaning, option === last && value !== undefined ? [...values, value] : values);
        }
      after = value === undefined && !grammar.complete ? meaningsOf(last, grammar) : [];
    }
  }
  respell(program, shape);
  return shape;
}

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

/** The subcommand comes first, but for values of options. The rest keep their order, with anything between. */
function hasOperands(rule: Shape, run: Shape): boolean {
  const wanted = rule.operands.filter(({ text, after }) => !after.some((option) => hasValue(run, option, text)));
  // `lodash@4` is `lodash`.
  const is = (want: Operand, { text }: Operand): boolean => text === want.text || text.startsWith(`${want.text}@`);
  if (rule.flat) return wanted.every((want) => run.operands.some((operand) => is(want, operand)));
  let from = 0;
  return wanted.every((want) => {
    const at = run.operands.findIndex((operand, index) => index >= from && is(want, operand));
    const isVerb = want === rule.operands[0] && /^[a-z][\w:-]*$/.test(want.text);
    from = at + 1;
    return at >= 0 && (!isVerb || run.operands.slice(0, at).every(({ after }) => after.length));
  });
}

/** A step is compared with many guards. */
const shapes = new WeakMap<Step, Shape>();

function shapeOfRun(step: Step): Shape {
  const shape = shapeOf(step);
  const isBare = !shape.operands.length && !shape.options.has('--version') && !shape.options.has('-v');
  if (step.program === 'yarn' && isBare) shape.operands.push({ text: 'install', after: [] });
  return shape;
}

/** A guard's command has words and quotes, and no other syntax. */
function named(command: string): Named {
  const plain = !command.includes('"') && !command.includes("'") && !command.includes('\\');
  const words = plain
    ? command.trim().split(/\s+/)
    : (command.match(/(?:'[^']*'|"[^"]*"|\\.|\S)+/g) ?? []).map((word) =>
        word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, '$1$2$3'),
      );
  let at = 0;
  while (ASSIGNMENT.test(words[at] ?? '')) at++;
  const args = words.slice(at + 1).map((word) => (word.startsWith('$HOME') ? `~${word.slice(5)}` : word));
  return { assignments: words.slice(0, at), program: nameOf(words[at] ?? ''), args };
}

function isRehearsal(program: string, { options, operands }: Shape): boolean {
  const values = options.get('--dry-run');
  if (!values || options.has('--no-dry-run') || /^(?:false|none)$/.test(values.at(-1) ?? '')) return false;
  return REHEARSES.test(`${sameProgram(program)} ${operands[0]?.text}`);
}

function isInstance(denied: Named, step: Step): boolean {
  if (!denied.assignments.every((word) => step.assignments.includes(word))) return false;
  if (!denied.program) return true;
  // Whoever denies `pytest` or `pip` by name alone often wants `uv run pytest` or `pip3` instead.
  if (!denied.args.length) return step.program === denied.program && !step.launched;
  if (sameProgram(step.program) !== sameProgram(denied.program)) return false;
  const run = shapes.get(step) ?? shapeOfRun(step);
  shapes.set(step, run);
  const rule = shapeOf(denied);
  if (run.options.has('--help') && !rule.options.has('--help')) return false;
  if (isRehearsal(step.program, run) && !rule.options.has('--dry-run')) return false;
  return hasOptions(rule, run, denied.args.at(-1) === '--') && hasOperands(rule, run);
}

/** The step of a command line that is the denied command, however it is spelt. */
export function deniedStep(denied: string, steps: readonly Step[]): Step | undefined {
  const rule = named(denied);
  return steps.find((step) => isInstance(rule, step));
}
