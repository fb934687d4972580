import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, sandbox } from '../support/sandbox.ts';
import { programPath } from './support/programs.ts';

/** What is typed before a tab, and what the line then is. */
const LINES = [
  ['reins unin', 'reins uninstall'],
  ['reins review acc', 'reins review accept'],
  ['reins setup --dry', 'reins setup --dry-run'],
  ['reins guard propose --action wa', 'reins guard propose --action warn'],
  ['reins completion fi', 'reins completion fish'],
  ['reins memory import sav', 'reins memory import saved.json'],
];

function inShell(shell: string, args: string[]): string {
  const box = sandbox();
  symlinkSync(BIN, join(box.bin, 'reins'));
  box.write(join(box.repo, 'saved.json'), '');
  const env = { ...box.env, PATH: `${box.bin}:/usr/bin:/bin`, TERM: 'dumb' };
  const { status, stdout, stderr } = spawnSync(programPath(shell), args, {
    cwd: box.repo,
    env,
    encoding: 'utf8',
    timeout: 120_000,
  });
  expect(status, stderr).toBe(0);
  return stdout;
}

/** Types into a shell on a terminal. After each tab it goes to the start of the line, and has the line printed. */
const TYPIST = String.raw`
zmodload zsh/zpty
zpty shell "$1"
zpty -w shell "$2; echo REA''DY"
zpty -r shell seen '*READY*'
for line in $@[3,-1]; do
  zpty -w shell "$line"$'\t\x01echo GO""T \x05 E""ND'
  zpty -r shell seen '*GOT * END*'
  print -r -- $seen
done`;

test.each([
  ['bash --norc', 'eval "$(reins completion bash)"'],
  ['zsh -f', 'bindkey -e; autoload compinit; compinit -u -D; eval "$(reins completion zsh)"'],
])('%s completes commands, options, choices and files', (shell, load) => {
  const output = inShell('zsh', ['-fc', TYPIST, 'typist', shell, load, ...LINES.map(([typed]) => typed)]);
  expect(output.match(/(?<=GOT ).*(?= END)/g)).toEqual(LINES.map(([, whole]) => whole));
});

test('fish completes the same, with summaries', () => {
  const script = 'reins completion fish | source; for line in $argv; complete -C $line; end';
  const rows = inShell('fish', ['--no-config', '-c', script, ...LINES.map(([typed]) => typed)])
    .trim()
    .split('\n');
  expect(rows.map((row) => row.split('\t')[0])).toEqual(LINES.map(([, whole]) => whole.split(' ').at(-1)));
  expect(rows[0]).toContain('\tTake out what setup put in');
});
