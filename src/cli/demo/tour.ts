import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import type { Context } from '../../base/context.ts';
import { refused } from '../../base/errors.ts';
import { writeAtomic } from '../../base/files.ts';
import { indent, wrap } from '../../base/layout.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { git, realPath } from '../../git/git.ts';
import { BOOKKEEPER, openRepository } from '../../git/repository.ts';
import { DAY_MS } from '../../history/select.ts';
import { STOPS, type Stop } from './stops.ts';

/** Runs a command line as the program would. */
export type Execute = (
  args: string[],
  context: Context,
) => Promise<{ stdout: string; stderr: string; exitCode: number }>;

interface Step extends Pick<Stop, 'heading' | 'says' | 'command'> {
  exitCode: number;
  output: string;
}

interface Result extends Outcome {
  steps: Step[];
}

const wordsOf = (command: string): string[] =>
  (command.match(/"[^"]*"|\S+/g) ?? []).map((word) => word.replaceAll('"', ''));

/** What happens before a stop, that is not reins's doing. */
function prepare({ files, commit, daysAgo = 0 }: Stop, project: string, { cwd, home, env, now }: Context): void {
  for (const [path, content] of Object.entries(files?.(project, now()) ?? {})) writeAtomic(join(home, path), content);
  if (!commit) return;
  const repository = openRepository({ cwd, env });
  repository.run(['add', '--all']);
  const date = new Date(now() - daysAgo * DAY_MS).toISOString();
  repository.run(['commit', '--quiet', '--message', commit, `--date=${date}`]);
}

/** Runs a stop's command, and returns what the tour shows of it. */
async function visit(stop: Stop, project: string, outer: Context, execute: Execute): Promise<Step> {
  const { heading, says, command, exitCode: expected = 0, shown = String } = stop;
  const cwd = stop.folder ? join(outer.home, stop.folder) : project;
  const stdin = stop.stdin ? Readable.from([Buffer.from(stop.stdin(project))]) : null;
  const context = { ...outer, cwd, stdin };
  prepare(stop, project, context);
  const { stdout, stderr, exitCode } = await execute(wordsOf(command), context);
  if (exitCode !== expected) throw new Error(`The demo's "reins ${command}" exited with ${exitCode}: ${stderr}`);
  const output = shown(exitCode ? stderr + stdout : stdout).replaceAll(outer.home, '~');
  return { heading, says, command: `reins ${command}`.trim(), exitCode, output };
}

/** The real commands, in a home folder that is thrown away. Nothing of the person's is read or written. */
export const tour =
  (execute: Execute) =>
  async (_: unknown, { env: outer, now, digests }: Context): Promise<Result> => {
    const home = realPath(mkdtempSync(join(tmpdir(), 'reins-demo-')));
    try {
      const project = join(home, 'shop');
      const env = {
        ...BOOKKEEPER,
        PATH: outer.PATH,
        HOME: home,
        TMPDIR: home,
        GIT_CONFIG_NOSYSTEM: '1',
        PONDER_OCA: 'off',
        REINS_KEEP: 'off',
      };
      if (git(['init', '--quiet', '--initial-branch=main', project], home, env) === null)
        throw refused('no_git', 'The demo needs Git 2.28 or newer, and could not start it.');
      git(['remote', 'add', 'origin', 'https://example.com/shop'], project, env);
      const inside: Context = {
        cwd: project,
        home,
        env,
        now,
        digests,
        stdin: null,
        terminal: null,
        progress: () => {},
      };
      const steps: Step[] = [];
      for (const stop of STOPS) steps.push(await visit(stop, project, inside, execute));
      return { steps: steps.filter(({ says }) => says), warnings: [], next: 'reins' };
    } finally {
      rmSync(home, { recursive: true, force: true });
    }
  };

export function render({ steps }: Result, { bold, cyan, width }: Style): string {
  const stops = steps.flatMap(({ heading, says, command, output }) => [
    ...(heading ? [cyan(`── ${heading} ──`)] : []),
    bold(wrap(says, width).join('\n')),
    `${cyan(`$ ${command}`)}\n${indent(output.replace(/\n+Next: .*/i, '').trimEnd(), 2)}`,
  ]);
  return [...stops, 'That history was invented, and its folder is gone. Try it in a repository of your own.'].join(
    '\n\n',
  );
}
