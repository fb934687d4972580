import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Context } from '../../base/context.ts';
import { writeAtomic } from '../../base/files.ts';
import { realPath } from '../../base/git.ts';
import { indent, wrap } from '../../base/layout.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { CLAUDE_SESSION, demoFiles } from './history.ts';

/** Runs a command line as the program would. */
export type Execute = (
  args: string[],
  context: Context,
) => Promise<{ stdout: string; stderr: string; exitCode: number }>;

interface Stop {
  says: string;
  command: string;
  exitCode: number;
}

interface Result extends Outcome {
  steps: (Stop & { output: string })[];
}

const TOUR: Stop[] = [
  {
    says: 'reins finds the sessions of every agent that worked in this project. There is nothing to set up.',
    command: 'sessions',
    exitCode: 0,
  },
  {
    says: 'In the latest, the client recorded the test run as a success, because of the pipe. reins reads the output.',
    command: `sessions show ${CLAUDE_SESSION.slice(0, 8)}`,
    exitCode: 0,
  },
  {
    says: 'Some mistakes take judgement, so your agent can hand in findings. reins refuses one whose quote is false…',
    command: 'homework add misquoted.json',
    exitCode: 1,
  },
  { says: '…and keeps one whose quote is true.', command: 'homework add finding.json', exitCode: 0 },
  {
    says: "The week's retrospective, worst first. It is saved as the draft of an issue, and never filed unless you confirm.",
    command: 'homework --days 7 --dry-run',
    exitCode: 0,
  },
];

/** The real commands, in a home folder that is thrown away. Nothing of the person's is read or written. */
export const tour =
  (execute: Execute) =>
  async (_: unknown, context: Context): Promise<Result> => {
    const home = realPath(mkdtempSync(join(tmpdir(), 'reins-demo-')));
    try {
      const cwd = join(home, 'shop');
      for (const [path, content] of Object.entries(demoFiles(cwd, context.now())))
        writeAtomic(join(home, path), content);
      const { now, digests } = context;
      const inside: Context = {
        cwd,
        home,
        env: {},
        now,
        digests,
        terminal: null,
        stdin: null,
        progress: () => {},
      };
      const steps: Result['steps'] = [];
      for (const stop of TOUR) {
        const { stdout, stderr, exitCode } = await execute(stop.command.split(' '), inside);
        if (exitCode !== stop.exitCode)
          throw new Error(`The demo's "reins ${stop.command}" exited with ${exitCode}: ${stderr}`);
        steps.push({ ...stop, command: `reins ${stop.command}`, output: stderr + stdout });
      }
      return { steps, warnings: [], next: 'reins homework' };
    } finally {
      rmSync(home, { recursive: true, force: true });
    }
  };

export function render({ steps }: Result, { bold, cyan, width }: Style): string {
  const stops = steps.map(
    ({ says, command, output }) =>
      `${bold(wrap(says, width).join('\n'))}\n\n${cyan(`$ ${command}`)}\n${indent(output.replace(/\n+Next: .*/, '').trimEnd(), 2)}`,
  );
  return [...stops, 'That history was invented, and its folder is gone. Try it in a repository of your own.'].join(
    '\n\n',
  );
}
