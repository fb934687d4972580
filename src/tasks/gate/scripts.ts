import { posix } from 'node:path';
import { shortHash } from '../../base/hash.ts';
import { fields, string, tryParse } from '../../base/json.ts';
import { brief, escapeRegExp } from '../../base/text.ts';
import type { Repository } from '../../git/repository.ts';
import { packageScriptOf, workspaceOf } from '../../shell/launchers.ts';
import { recipesFor } from '../../shell/recipes.ts';
import type { Step } from '../../shell/step.ts';
import { stepsOf } from '../../shell/steps.ts';
import type { CheckChange } from './checks.ts';

// What a check's command stands for: the scripts, recipes and runner's settings that it reaches. The tests themselves
// and the code under test are not among them.

const RECIPES = new Map([
  ['make', /^(?:GNUm|[Mm])akefile$|\.mk$/],
  ['just', /^\.?[Jj]ustfile$/],
]);

const SETTINGS = new Map([
  ['vitest', /^vitest\.(?:config|workspace)\.\w+$/],
  ['jest', /^jest\.config\.\w+$/],
  ['mocha', /^\.mocharc\.\w+$/],
  ['playwright', /^playwright\.config\.\w+$/],
  ['pytest', /^\.?pytest\.(?:ini|toml)$/],
  ['tox', /^tox\.(?:ini|toml)$/],
  ['nox', /^noxfile\.py$/],
  ['rspec', /^\.rspec$/],
  ['rake', /^Rakefile$/],
  ['phpunit', /^phpunit\.xml(?:\.dist)?$/],
  ['task', /^[Tt]askfile\.ya?ml$/],
]);

/** Settings in a file that also holds other things. */
const SECTIONS: [program: RegExp, file: string, part: RegExp][] = [
  [/^pytest$/, 'pyproject.toml', /^\[tool\.pytest.*(?:\r?\n(?!\[).*)*/gm],
  [/^pytest$/, 'setup.cfg', /^\[tool:pytest.*(?:\r?\n(?!\[).*)*/gm],
  [/^p?npm$/, '.npmrc', /^\s*script-shell\b.*/gm],
];

/** A file that is run may as well be a test or the product, unless it is a shell script or is named as a helper. */
const HELPER =
  /\.(?:ba|z)?sh$|(?:^|\/)(?:scripts?|tools|\.?ci|\.github)\/|(?:^|\/)(?:(?:check|lint|verify|build|measure|run[-_]?tests?)(?:\.\w+)?|test|ci|gradlew|mvnw)$/;
const RUNS_SCRIPTS = /^(?:npm-run-all|run-[sp]|concurrently|turbo|lerna|nx)$/;
const EVERY_PACKAGE = /^(?:turbo|lerna|nx|-r|--recursive|-ws|--workspaces|workspaces)$/;

/** Follows commands through the files of one commit. */
class Reach {
  /** By name. Empty for what is absent and would count if it were added; null if its addition would not. */
  readonly found = new Map<string, string | null>();
  readonly #repository: Repository;
  readonly #commit: string;
  readonly #followed = new Set<string>();
  readonly #texts = new Map<string, string>();
  #paths: Set<string> | undefined;

  constructor(repository: Repository, commit: string, commands: string[]) {
    this.#repository = repository;
    this.#commit = commit;
    for (const command of commands) this.#follow(command, '.');
  }

  get #files(): Set<string> {
    this.#paths ??= new Set(this.#repository.list(['ls-tree', '-r', '-z', '--name-only', '--full-tree', this.#commit]));
    return this.#paths;
  }

  #text(path: string): string {
    if (!this.#files.has(path)) return '';
    const input = `${this.#commit}:${path}\n`;
    const text =
      this.#texts.get(path) ??
      this.#repository.run(['cat-file', '--batch', '--follow-symlinks'], { input }).replace(/^.*\n\ufeff?/, '');
    this.#texts.set(path, text);
    return text;
  }

  #named(folder: string, name: RegExp): string[] {
    return [...this.#files].filter((path) => name.test(posix.basename(path)) && posix.dirname(path) === folder);
  }

  #follow(line: string, start: string): void {
    if (this.#followed.has(`${start}\0${line}`)) return;
    this.#followed.add(`${start}\0${line}`);
    for (const step of stepsOf(line)) {
      const folder = posix.join(start, step.folder, workspaceOf(step).folder ?? '', '.').replace(/\/$/, '');
      this.#scripts(step, folder);
      this.#recipes(step, folder);
      this.#settings(step, folder);
      this.#helper(step, folder, line);
    }
  }

  #scripts(step: Step, folder: string): void {
    const { program, args } = step;
    const runsMany = RUNS_SCRIPTS.test(program) || (program === 'node' && args[0] === '--run');
    const names = runsMany ? args.map((arg) => arg.replace(/^npm:/, '')) : [packageScriptOf(step) ?? []].flat();
    if (!names.length) return;
    const isWide = workspaceOf(step).byName || [program, ...args].some((word) => EVERY_PACKAGE.test(word));
    const manifests = isWide
      ? [...this.#files].filter((path) => posix.basename(path) === 'package.json')
      : [posix.join(folder, 'package.json')];
    for (const path of manifests) for (const name of names) this.#script(path, name, isWide ? null : '');
  }

  #script(path: string, wanted: string, absent: '' | null): void {
    const scripts = fields(fields(tryParse(this.#text(path))).scripts);
    const glob = new RegExp(`^${wanted.split('*').map(escapeRegExp).join('.*')}$`);
    const names = wanted.includes('*') ? Object.keys(scripts).filter((name) => glob.test(name)) : [wanted];
    if (wanted.includes('*')) this.found.set(`the scripts ${wanted} in ${path}`, names.sort().join(', ') || absent);
    for (const name of names.flatMap((one) => [`pre${one}`, one, `post${one}`])) {
      this.found.set(`the script ${name} in ${path}`, string(scripts[name]) || absent);
      this.#follow(string(scripts[name]), posix.dirname(path));
    }
  }

  #recipes({ program, args }: Step, folder: string): void {
    const usual = RECIPES.get(program);
    if (!usual) return;
    const given = args.find((_, at) => /^(?:-f|--file|--justfile)$/.test(args[at - 1] ?? ''));
    const paths = given ? [posix.join(folder, given)] : this.#named(folder, usual);
    const entries = recipesFor(paths.map((path) => this.#text(path)).join('\n'), args);
    this.found.set(`the recipes of "${[program, ...args].join(' ')}"${where(folder)}`, entries.join('\n'));
    for (const line of entries.flatMap((entry) => entry.split('\n').slice(1)))
      this.#follow(line.replace(/^[\s@+-]+/, '').replace(/\$[({]MAKE[)}]/g, 'make'), folder);
  }

  #settings({ program, args }: Step, folder: string): void {
    const usual = SETTINGS.get(program);
    const parts = SECTIONS.flatMap(([runner, file, part]) =>
      runner.test(program) ? (this.#text(posix.join(folder, file)).match(part) ?? ['']) : [],
    );
    if (usual) {
      const given = /(?:^| )(?:-c|--config)[= ](\S+)/.exec(args.join(' '))?.[1];
      const paths = [...this.#named(folder, usual), ...(given ? [posix.join(folder, given)] : [])];
      const inManifest = fields(tryParse(this.#text(posix.join(folder, 'package.json'))))[program];
      parts.push(...paths.map((path) => this.#text(path)), JSON.stringify(inManifest) ?? '');
    }
    if (parts.length)
      this.found.set(`the settings of ${program}${where(folder)}`, parts.map((part) => part.trim()).join(''));
  }

  #helper({ program, runner, guessed }: Step, folder: string, line: string): void {
    if (guessed || runner?.args.some((arg) => /^--(?:check|test)$/.test(arg))) return;
    // A step has lost its program's folder.
    for (const word of line.match(/[\w./@-]+/g) ?? []) {
      const path = posix.join(folder, word);
      const isRun = posix.basename(word) === program && (word.includes('/') || (runner && word.includes('.')));
      if (!isRun || !HELPER.test(path)) continue;
      const text = this.#text(path);
      this.found.set(path, text || null);
      if (/sh$/.test(path) || /^#!.*sh\b/.test(text)) this.#follow(text, folder);
    }
  }
}

const where = (folder: string): string => (folder === '.' ? '' : ` in ${folder}`);

const quoted = (script: string | null): string => `"${brief(script ?? '', 200)}"`;

/** What a branch changes of all that these commands reach. */
export function scriptChanges(repository: Repository, base: string, commit: string, commands: string[]): CheckChange[] {
  const before = new Reach(repository, base, commands).found;
  if (!before.size) return [];
  const after = new Reach(repository, commit, commands).found;
  // An approval is also of whatever the new version goes on to run.
  const fresh = [...after].filter(([name]) => !before.has(name));
  return [...before].flatMap(([name, old]) => {
    const now = after.get(name);
    if (old === null || now === undefined || now === old) return [];
    const how = name.startsWith('the script') ? `, from ${quoted(old)} to ${quoted(now)}` : '';
    const digest = shortHash(JSON.stringify([name, old, now, fresh]), 32);
    return { name, change: `changes what the checks run: ${name}${how}`, digest };
  });
}
