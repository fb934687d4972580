import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatNote } from '../src/records/note-format.ts';
import { ruleFields } from '../src/rules/fields.ts';
import type { Rule } from '../src/rules/rule.ts';
import { type Command, cleanEnv, REINS, race, runOnce, show } from './measure.ts';

const GUARDS = 100;
const TARGET = 1.8;
/** A hook takes tens of milliseconds, so a steady median needs more rounds than the other benchmarks. */
const ROUNDS_FACTOR = 5;

/** A third of each kind that acts before a tool. The commands share their programs with the calls below. */
function ruleFor(index: number): Rule {
  const commands = [`npm run deploy-${index}`, `git push origin release-${index} --force`, `tool-${index} reset`];
  const globs = [`generated/${index}/**`, `*.lock${index}`, `src/**/frozen-${index}.{ts,js}`];
  const third = Math.floor(index / 3) % 3;
  if (index === 0) return { kind: 'verify-claims' };
  if (index % 3 === 0) return { kind: 'deny-command', command: commands[third] ?? '' };
  if (index % 3 === 1) return { kind: 'protect-path', glob: globs[third] ?? '' };
  return { kind: 'forbid-text', pattern: `\\blegacy${index}\\s*\\(`, paths: third ? ['src/**/*.ts'] : [] };
}

/** Claude Code's before-tool hook in a project with shared and private guards, each in a note of its own. */
export function benchGuard(scratch: string, rounds: number): void {
  const [home, cwd] = [join(scratch, 'home'), join(scratch, 'shop')];
  const env = cleanEnv(home);
  const folders = [join(home, '.local/share/reins/memory/global'), join(cwd, 'reins/memory')];
  for (const folder of [...folders, join(cwd, 'src')]) mkdirSync(folder, { recursive: true });
  for (let index = 0; index < GUARDS; index++) {
    const note = formatNote({ kind: 'guard', ...ruleFields(ruleFor(index)) }, `The team agreed on rule ${index}.`);
    writeFileSync(join(folders[index % 2] ?? '', `guard-${index}.md`), note);
  }
  const file_path = join(cwd, 'src/cart.ts');
  writeFileSync(file_path, 'export const total = 1;\n'.repeat(200));
  runOnce({ words: ['git', 'init', '-q'], cwd, env });

  // A hook's input comes from a file here. The shell that opens it is in the baseline too.
  const fed = (event: string, ...args: string[]): Command => ({
    words: ['sh', '-c', `exec "$@" <'../${event}.json'`, 'sh', process.execPath, ...args],
    cwd,
    env,
  });
  const edit = (new_string: string): object => ({ file_path, old_string: 'total = 1', new_string });
  const calls: [name: string, tool: string, input: object][] = [
    ['allowed command', 'Bash', { command: 'cd src && npm run build 2>&1 | tail -5 > out.log; git status' }],
    ['blocked command', 'Bash', { command: 'npm test && git push -f origin release-3' }],
    ['allowed script', 'Bash', { command: `git commit -m "$(cat <<'EOF'\nAdd the cart\nEOF\n)" && git status` }],
    ['allowed edit', 'Edit', edit('total = sum(prices)')],
    ['blocked edit', 'Edit', edit('total = legacy98(prices)')],
  ];
  const hooks = calls.map(([name, tool_name, tool_input]): [string, Command] => {
    writeFileSync(join(scratch, `${name}.json`), JSON.stringify({ session_id: 'bench', cwd, tool_name, tool_input }));
    const hook = fed(name, REINS, 'hook', 'claude', 'PreToolUse');
    const { stdout, stderr } = runOnce(hook);
    if (stderr || stdout.includes('"deny"') !== name.startsWith('blocked'))
      throw new Error(`${name}: ${stdout}${stderr}`);
    return [name, hook];
  });
  const { bare = 0, ...times } = race<string>(
    { bare: fed('allowed edit', '-e', '0'), ...Object.fromEntries(hooks) },
    rounds * ROUNDS_FACTOR,
  );

  console.log(`guard: the before-tool hook with ${GUARDS} guards`);
  show('node -e 0', bare, 'ms');
  for (const [name, ms] of Object.entries(times)) show(name, ms / bare, '× node -e 0', TARGET);
}
