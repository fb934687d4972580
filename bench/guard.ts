import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { BREACHES_FOLDER } from '../src/config/owned/guards.ts';
import { formatNote } from '../src/notes/format.ts';
import { isOriginal, ruleFields } from '../src/rules/fields.ts';
import type { Rule } from '../src/rules/rule.ts';
import { claudeWriter } from './corpus/claude.ts';
import { makeCorpus } from './corpus/corpus.ts';
import { makeFiller, prose, word } from './corpus/filler.ts';
import { Random } from './corpus/random.ts';
import { type Command, cleanEnv, REINS, race, runOnce, show } from './measure.ts';

const GUARDS = 100;
const TRANSCRIPT_MB = 50;
const SIZE = `${TRANSCRIPT_MB} MB`;
const HISTORY_MB = 200;
const BUDGETS = { hook: 2.5, lookingBack: 6, backtest: 2 };
/** A hook takes tens of milliseconds, so a steady median needs more rounds than the other benchmarks. */
const ROUNDS_FACTOR = 3;
const NODE = '× node -e 0';
const COMMIT = `git commit -m "$(cat <<'EOF'\nfeat: add the cart\nEOF\n)" && git status`;

/** Every kind. The commands share their programs with the calls below, and one rule in twenty is about a commit. */
const rulesNumbered = (n: number): Rule[] => [
  { kind: 'deny-command', command: `npm run deploy-${n}` },
  { kind: 'deny-command', command: `git push origin release-${n} --force` },
  { kind: 'deny-command', command: `git rebase`, onBranch: [`release/${n}`], action: 'ask' },
  { kind: 'deny-command', command: `pytest${n}`, bare: true, inFolder: ['api'] },
  { kind: 'deny-command', command: `gh pr create`, without: [`--label=team-${n}`] },
  { kind: 'protect-path', glob: `generated/${n}/**`, editsOnly: true },
  { kind: 'protect-path', glob: `*.lock${n}` },
  { kind: 'protect-path', glob: `src/**/frozen-${n}.{ts,js}`, existingOnly: true },
  { kind: 'forbid-text', pattern: `\\blegacy${n}\\s*\\(`, paths: [] },
  { kind: 'forbid-text', pattern: `\\bdebug${n}\\b`, paths: ['src/**/*.ts'], codeOnly: true, action: 'warn' },
  { kind: 'forbid-text', pattern: `from ['"]old-${n}`, paths: ['src/'], except: ['*.test.ts'] },
  { kind: 'require-text', pattern: `Licence ${n}`, paths: [`packages/${n}/`] },
  { kind: 'require-wording', pattern: `^(feat|fix|chore${n}): `, of: 'commit-message' },
  { kind: 'forbid-wording', pattern: `^wip${n}/`, of: 'branch-name' },
  { kind: 'deny-tool', tool: `mcp__db${n}__*` },
  { kind: 'require-command', command: `npm run lint${n}`, before: 'git commit', paths: ['src/'] },
  n ? { kind: 'require-command', command: `make check${n}`, before: 'finish' } : { kind: 'verify-claims' },
  { kind: 'require-edit', glob: `changes/${n}/`, before: 'gh pr create' },
  { kind: 'require-read', glob: `docs/schema-${n}.md`, before: 'edit', paths: [`db/${n}/`] },
  { kind: 'require-tool', tool: `Skill(release-${n})`, before: 'npm publish' },
];

/** Each guard has a note of its own, and the folders take turns. */
function writeGuards(folders: string[]): void {
  const rules = Array.from({ length: GUARDS / rulesNumbered(0).length }, (_, n) => rulesNumbered(n)).flat();
  for (const folder of folders) mkdirSync(folder, { recursive: true });
  for (const [index, rule] of rules.entries()) {
    const note = formatNote(ruleFields(rule), `The team agreed on rule ${index}.`, isOriginal(rule) ? 1 : 2);
    writeFileSync(join(folders[index % folders.length] ?? '', `guard-${index}.md`), note);
  }
}

/** A session that ends in `COMMIT`. An order rule has to go back to its last edit, at its `start` or at its `end`. */
function writeLongSession(home: string, cwd: string, lastEdit: 'start' | 'end'): string {
  const random = new Random(1);
  const filler = makeFiller(random);
  const corpus = { home, now: Date.now(), random, totals: { files: 0, bytes: 0, longestLine: 0, largestFile: 0 } };
  const session = claudeWriter(corpus, { id: lastEdit, cwd, start: corpus.now - 86_400_000 });
  session.user('Add the cart.');
  session.tool('sed -i s/1/2/ src/cart.ts', '');
  while (session.file.bytes < TRANSCRIPT_MB * 1e6) {
    const look = random.pick(['cat', 'rg -n TODO', 'git diff', 'npx vitest run']);
    const command = `${look} src/${word(random)}/${word(random)}.ts 2>&1 | head -${random.int(10, 200)}`;
    session.tool(command, filler(Math.min(random.logNormal(2500, 1.2), 60_000)));
    session.assistant(`I checked the ${prose(random, 20)}.`);
  }
  if (lastEdit === 'end') session.tool('sed -i s/2/3/ src/cart.ts', '');
  session.file.save();
  const file = join(home, session.file.path);
  const content = [{ type: 'tool_use', id: 'pending', name: 'Bash', input: { command: COMMIT } }];
  const record = { type: 'assistant', cwd, sessionId: lastEdit, message: { role: 'assistant', content } };
  appendFileSync(file, `${JSON.stringify(record)}\n`);
  return file;
}

/** Claude Code's before-tool hook in a project with shared and private guards. */
function benchHook(scratch: string, rounds: number): void {
  const [home, cwd] = [join(scratch, 'home'), join(scratch, 'shop')];
  const env = cleanEnv(home);
  writeGuards([join(home, '.local/share/reins/memory/global'), join(cwd, 'reins/memory')]);
  const file_path = join(cwd, 'src/cart.ts');
  mkdirSync(join(cwd, 'src'));
  writeFileSync(file_path, 'export const total = 1;\n'.repeat(200));
  runOnce({ words: ['git', 'init', '-q'], cwd, env });

  // A hook's input comes from a file here. The shell that opens it is in the baseline too.
  const fed = (event: string, ...args: string[]): Command => ({
    words: ['sh', '-c', `exec "$@" <'../${event}.json'`, 'sh', process.execPath, ...args],
    cwd,
    env,
  });
  const edit = (new_string: string): object => ({ file_path, old_string: 'total = 1', new_string });
  const calls: [name: string, tool: string, input: object, transcript?: string][] = [
    ['Allowed command', 'Bash', { command: 'cd src && npm run build 2>&1 | tail -5 > out.log; git status' }],
    ['Blocked command', 'Bash', { command: 'npm test && git push -f origin release-3' }],
    ['Allowed edit', 'Edit', edit('total = sum(prices)')],
    ['Blocked edit', 'Edit', edit('total = legacy4(prices)')],
    ['Allowed PowerShell', 'PowerShell', { command: 'cd src; npm run build 2>&1 | Select-Object -Last 5' }],
    [`Blocked commit, edit at the end of ${SIZE}`, 'Bash', { command: COMMIT }, writeLongSession(home, cwd, 'end')],
    [`Blocked commit, edit at the start of ${SIZE}`, 'Bash', { command: COMMIT }, writeLongSession(home, cwd, 'start')],
  ];
  const hooks = calls.map(([name, tool_name, tool_input, transcript_path]): [string, Command] => {
    const input = {
      session_id: basename(transcript_path ?? 'bench', '.jsonl'),
      transcript_path,
      cwd,
      tool_name,
      tool_input,
    };
    writeFileSync(join(scratch, `${name}.json`), JSON.stringify(input));
    const hook = fed(name, REINS, 'hook', 'claude', 'PreToolUse');
    const { stdout, stderr } = runOnce(hook);
    if (stderr || stdout.includes('"deny"') !== name.startsWith('Blocked'))
      throw new Error(`${name}: ${stdout}${stderr}`);
    return [name, hook];
  });
  const { bare = 0, ...times } = race<string>(
    { bare: fed('Allowed edit', '-e', '0'), ...Object.fromEntries(hooks) },
    rounds * ROUNDS_FACTOR,
  );

  console.log(`guard: the before-tool hook with ${GUARDS} guards`);
  show('node -e 0', bare, 'ms');
  for (const [name, ms] of Object.entries(times))
    show(name, ms / bare, NODE, name.endsWith(SIZE) ? BUDGETS.lookingBack : BUDGETS.hook);
}

/** `efficacy` tries every guard on each session that it has not met. The sessions are in the index already. */
function benchBacktest(scratch: string, rounds: number): void {
  const home = join(scratch, 'history');
  makeCorpus(home, { mb: HISTORY_MB });
  const reins = (state: string, ...args: string[]): Command => ({
    words: [process.execPath, REINS, ...args, '--all-projects', '--json'],
    cwd: scratch,
    env: { ...cleanEnv(home), XDG_CACHE_HOME: join(scratch, state), REINS_HOME: join(scratch, state, 'data') },
  });
  const remove = (path: string): void => rmSync(join(scratch, path), { recursive: true, force: true });
  const scan = { ...reins('cold', 'homework', '--days', '90', '--dry-run'), prepare: () => remove('cold') };
  const backtest = {
    ...reins('warm', 'efficacy'),
    prepare() {
      remove('warm/data');
      remove(`warm/reins/${BREACHES_FOLDER}`);
      writeGuards([join(scratch, 'warm/data/memory/global')]);
    },
  };
  const { guards } = JSON.parse(runOnce(backtest).stdout) as { guards: { after: { n: number } }[] };
  if (guards.filter(({ after }) => after.n).length !== GUARDS) throw new Error('Not every guard was tried');
  const ms = race({ scan, backtest }, rounds);

  console.log(`guard: ${GUARDS} guards on ${HISTORY_MB} MB of generated history`);
  show('First scan', ms.scan, 'ms');
  show('Backtest', ms.backtest / ms.scan, '× the first scan', BUDGETS.backtest);
}

export function benchGuard(scratch: string, rounds: number): void {
  benchHook(scratch, rounds);
  benchBacktest(scratch, rounds);
}
