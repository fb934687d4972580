import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Context } from '../../base/context.ts';
import { writeAtomic } from '../../base/files.ts';
import { realPath } from '../../base/git.ts';
import { indent, wrap } from '../../base/layout.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { AUDIT_FILES } from './audit.ts';
import { demoFiles } from './history.ts';
import { STOPS, type Stop } from './stops.ts';

/** Runs a command line as the program would. */
export type Execute = (
  args: string[],
  context: Context,
) => Promise<{ stdout: string; stderr: string; exitCode: number }>;

interface Result extends Outcome {
  steps: (Required<Stop> & { output: string })[];
}

const wordsOf = (command: string): string[] =>
  (command.match(/"[^"]*"|\S+/g) ?? []).map((word) => word.replaceAll('"', ''));

/** The real commands, in a home folder that is thrown away. Nothing of the person's is read or written. */
export const tour =
  (execute: Execute) =>
  async (_: unknown, context: Context): Promise<Result> => {
    const home = realPath(mkdtempSync(join(tmpdir(), 'reins-demo-')));
    try {
      const cwd = join(home, 'shop');
      for (const [path, content] of Object.entries({ ...demoFiles(cwd, context.now()), ...AUDIT_FILES }))
        writeAtomic(join(home, path), content);
      const { now, digests } = context;
      const inside: Context = {
        cwd,
        home,
        env: { PATH: context.env.PATH, HOME: home, PONDER_OCA: 'off' },
        now,
        digests,
        terminal: null,
        stdin: null,
        progress: () => {},
      };
      const steps: Result['steps'] = [];
      for (const { says, command: line, exitCode: expected = 0 } of STOPS) {
        const command = line.replace(/\bID\b/, () => /^[\da-f]{10}\b/m.exec(steps.at(-1)?.output ?? '')?.[0] ?? '');
        const { stdout, stderr, exitCode } = await execute(wordsOf(command), inside);
        if (exitCode !== expected) throw new Error(`The demo's "reins ${command}" exited with ${exitCode}: ${stderr}`);
        if (says)
          steps.push({ says, command: `reins ${command}`, exitCode, output: exitCode ? stderr + stdout : stdout });
      }
      return { steps, warnings: [], next: 'reins homework' };
    } finally {
      rmSync(home, { recursive: true, force: true });
    }
  };

export function render({ steps }: Result, { bold, cyan, width }: Style): string {
  const stops = steps.map(
    ({ says, command, output }) =>
      `${bold(wrap(says, width).join('\n'))}\n\n${cyan(`$ ${command}`)}\n${indent(output.replace(/\n+Next: .*/i, '').trimEnd(), 2)}`,
  );
  return [...stops, 'That history was invented, and its folder is gone. Try it in a repository of your own.'].join(
    '\n\n',
  );
}
