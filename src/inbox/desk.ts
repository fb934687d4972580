import type { Context, Terminal } from '../base/context.ts';
import { ReinsError } from '../base/errors.ts';
import { indent, table } from '../base/layout.ts';
import { brief, clip, oneLine, plural } from '../base/text.ts';
import { short } from '../git/repository.ts';
import { proofText } from '../tasks/gate/report.ts';
import { changeOf } from './change.ts';
import { dropPreview } from './task-detail.ts';
import { type DeskTask, deskTasks } from './tasks.ts';
import { offersOn, taskStanding } from './wording.ts';

const PAGE = 9;
const SHOWN = 15;

/** Runs a command line of reins with the person's terminal, and prints its result. */
export type RunCommand = (args: string[]) => Promise<void>;

interface Desk {
  context: Context;
  terminal: Terminal;
  run: RunCommand;
}

async function inspect({ context, terminal }: Desk, task: DeskTask): Promise<void> {
  const { title, brief: wanted, branch, commit, ahead, behind, path, proof, needsPerson, next } = task;
  const { trunk, commits, files, moreFiles } = await changeOf(context, commit);
  const listed = (rows: string[][], total: number): string =>
    indent([...table(rows.slice(0, SHOWN)), ...(total > SHOWN ? [`and ${total - SHOWN} more`] : [])].join('\n'), 2);
  const place = `${branch ?? 'No branch'}${commit ? ` at ${short(commit)}` : ''}`;
  const parts = [
    [title, wanted && clip(wanted, 2000), path].filter(Boolean).join('\n'),
    `${place}: ${plural(ahead, 'commit')} ahead of ${trunk ?? 'the trunk'}, ${behind} behind.`,
    listed(
      commits.map((one) => [short(one.commit), brief(one.subject, terminal.width - 16)]),
      ahead,
    ),
    listed(
      files.map(({ path: file, added, removed, facts }) => [
        added === null ? 'binary' : `+${added} -${removed}`,
        oneLine(file),
        oneLine(facts.join(', ')),
      ]),
      files.length + moreFiles,
    ),
    proof ? proofText(proof) : `It has no Proof. Its next step: ${next}`,
    needsPerson.join('\n'),
  ];
  terminal.show(parts.filter(Boolean).join('\n\n'));
}

async function drop({ context, terminal, run }: Desk, { id, branch }: DeskTask): Promise<void> {
  const { preview, unlanded } = await dropPreview(context, id);
  if (!unlanded) return run(['worktree', 'drop', '--', id]);
  terminal.show(preview);
  const typed = await terminal.ask(`This work has not landed. To drop it, type its branch, ${branch}`);
  if (typed?.trim() === branch) return run(['worktree', 'drop', '--force', '--yes', '--', id]);
  terminal.show('That is not the branch. Nothing was dropped.');
}

function act(desk: Desk, key: string, task: DeskTask): Promise<void> {
  const { id, branch, commit, state } = task;
  if (key === 'i') return inspect(desk, task);
  if (key === 'd') return drop(desk, task);
  if (key !== 'a') return desk.run([key === 'g' ? 'grant' : 'revoke', '--', id]);
  // The commit is the one that was listed and inspected, so a later one cannot land in its place.
  return desk.run(['accept', ...(commit && state !== 'landing' ? ['--commit', commit] : []), '--', branch ?? id]);
}

/** The task that the person picks; null if they leave. */
async function pick({ terminal }: Desk, tasks: DeskTask[]): Promise<DeskTask | null> {
  for (let from = 0; ; from = from + PAGE < tasks.length ? from + PAGE : 0) {
    const page = tasks.slice(from, from + PAGE);
    const digits = page.map((_, at) => `${at + 1}`);
    terminal.show(table(page.map((task, at) => [`[${at + 1}]`, task.id, taskStanding(task)])).join('\n'));
    const more = tasks.length > PAGE;
    const prompt = `A task's number, ${more ? '[m]ore ' : ''}or [q]uit >`;
    const key = await terminal.key(prompt, `${digits.join('')}${more ? 'm' : ''}q`);
    if (key !== 'm') return page[digits.indexOf(key ?? '')] ?? null;
  }
}

/** Offers what can be done with one task, until something is. False if the person leaves. */
async function attend(desk: Desk, task: DeskTask, alone: boolean): Promise<boolean> {
  const choices = ['inspect', ...offersOn(task), ...(alone ? [] : ['back']), 'quit'];
  const prompt = `${task.id}: ${choices.map((word) => `[${word[0]}]${word.slice(1)}`).join(' ')} >`;
  for (;;) {
    const key = await desk.terminal.key(prompt, choices.map((word) => word[0]).join(''));
    if (key === null || key === 'q') return false;
    if (key === 'b') return true;
    try {
      await act(desk, key, task);
    } catch (error) {
      if (!(error instanceof ReinsError)) throw error;
      desk.terminal.show(error.message);
    }
    if (key !== 'i') return true;
  }
}

/** Lets the person work through the tasks by key, until they leave or none is left. */
export async function workAtDesk(desk: Desk): Promise<void> {
  for (;;) {
    const { tasks } = await deskTasks(desk.context);
    const task = tasks.length > 1 ? await pick(desk, tasks) : tasks[0];
    if (!task || !(await attend(desk, task, tasks.length === 1))) return;
  }
}
