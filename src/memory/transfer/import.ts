import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { consent } from '../../base/consent.ts';
import type { Context } from '../../base/context.ts';
import { decodeText, encodingFault } from '../../base/encoding.ts';
import { failed } from '../../base/errors.ts';
import { MIB } from '../../base/files.ts';
import { dataHome } from '../../base/locations.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { redact } from '../../base/redact.ts';
import { plural, shellWord } from '../../base/text.ts';
import { findCheckout, realPath } from '../../git/git.ts';
import { projectAt } from '../../git/project.ts';
import { forgottenLog } from '../../history/forgotten.ts';
import { withMemory } from '../../notes/memory.ts';
import { type Archive, parseArchive } from './archive.ts';
import { filesOfExport, filesOfStore, fromGotcontext } from './gotcontext.ts';
import { type Conflict, type ImportPlan, planImport } from './plan.ts';

const FILE_BYTES = 256 * MIB;

interface Input {
  path: string;
  overwrite: boolean;
  dryRun: boolean;
  yes: boolean;
}

interface Result extends Outcome {
  from: 'reins' | 'gotcontext-memory';
  applied: boolean;
  /** The paths of the notes written. */
  notes: string[];
  proposals: number;
  rejections: number;
  unchanged: number;
  conflicts: Conflict[];
}

interface Source {
  from: Result['from'];
  archive: Archive;
  skipped: string[];
}

/** `~/.gotcontext` is the user's store, and one in a repository is that project's. */
function projectOfStore(path: string, { home, env }: Context): string | null {
  const parent = realPath(dirname(path));
  const isProjects = basename(path) === '.gotcontext' && parent !== realPath(home) && findCheckout(parent);
  return isProjects ? projectAt(parent, env).name : null;
}

function readSource(path: string, context: Context): Source {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw failed('no_such_file', `There is no file or folder ${path}.`);
  const from = 'gotcontext-memory';
  if (stats.isDirectory()) {
    const files = filesOfStore(path);
    if (!files.size) throw failed('bad_archive', `${path} holds no notes or proposals of gotcontext-memory.`);
    const { archive, skipped } = fromGotcontext(files, projectOfStore(path, context), context.now());
    return { from, archive, skipped };
  }
  if (!stats.isFile()) throw failed('not_a_file', `${path} is not a file.`);
  if (stats.size > FILE_BYTES) throw failed('too_large', `${path} is larger than the limit of 256 MiB.`);
  const bytes = readFileSync(path);
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) {
    const { archive, skipped } = fromGotcontext(filesOfExport(bytes, path), null, context.now());
    return { from, archive, skipped };
  }
  const text = decodeText(bytes);
  // An export may quote a character that its transcript had already lost, so the bytes decide.
  const fault = !bytes.includes('\ufffd') && !bytes.includes(0) && encodingFault(text);
  if (fault) throw failed('bad_archive', `${path}: ${fault}`);
  return { from: 'reins', archive: parseArchive(text, path), skipped: [] };
}

/** An archive is somebody's file: every text in it is redacted, and what was forgotten here stays forgotten. */
function cleaned(archive: Archive, context: Context): Archive {
  const forgotten = new Set(
    forgottenLog(context)
      .read()
      .entries.map(({ session }) => session),
  );
  const safe: Archive = JSON.parse(JSON.stringify(archive), (key, value) =>
    typeof value === 'string' && !/^target/.test(key) ? redact(value) : value,
  );
  for (const proposal of safe.proposals)
    proposal.evidence = proposal.evidence.filter(({ session }) => !forgotten.has(session));
  return safe;
}

export async function run(input: Input, context: Context): Promise<Result> {
  const { from, archive: raw, skipped } = readSource(resolve(context.cwd, input.path), context);
  const archive = cleaned(raw, context);
  const command = `reins memory import ${shellWord(input.path)}`;
  const plan = (overwrite: boolean, apply: boolean): Promise<ImportPlan> =>
    withMemory(context, (memory) => {
      const planned = planImport(memory, archive, overwrite, context);
      if (!apply) return planned;
      memory.commit(planned.changes);
      memory.record(planned.records);
      return planned;
    });

  let { overwrite } = input;
  const replaced =
    overwrite && !input.dryRun ? (await plan(true, false)).conflicts.filter((one) => one.overwritten) : [];
  if (replaced.length) {
    const preview = replaced.map(({ path }) => path).join('\n');
    const question = `Replace ${plural(replaced.length, 'note')} of yours? The present text is kept as a revision.`;
    overwrite = await consent(context, { yes: input.yes, preview, question, next: `${command} --dry-run` });
  }
  const { changes, records, unchanged, conflicts } = await plan(overwrite, !input.dryRun);
  const count = (status: string): number => records.filter((record) => record.status === status).length;
  const secret = JSON.stringify(archive).includes('[redacted') ? ['Secrets in it are stored as [redacted …].'] : [];
  const afterwards = count('pending') ? 'reins review --all-projects' : 'reins memory list --all-projects';
  return {
    from,
    applied: !input.dryRun,
    notes: changes.map(({ note }) => join(dataHome(context), note.target)),
    proposals: count('pending'),
    rejections: count('rejected'),
    unchanged,
    conflicts,
    warnings: [...skipped.map((problem) => `Skipped ${problem}.`), ...secret],
    next: input.dryRun ? `${command}${overwrite ? ' --overwrite' : ''}` : afterwards,
  };
}

export function render(result: Result, style: Style): string {
  const { applied, from, notes, proposals, rejections, unchanged, conflicts } = result;
  const what = `${plural(notes.length, 'note')}, ${plural(proposals, 'waiting proposal')} and ${plural(rejections, 'rejection')}`;
  const kept = conflicts.some(({ overwritten, reason }) => !overwritten && reason === 'differs');
  const WHY = {
    differs: 'differs from the imported text',
    rejected: 'was rejected here',
    contradicts: 'contradicts an imported note',
    decided: 'was decided otherwise here',
  };
  return [
    `${applied ? 'Imported' : 'Nothing changed. This would import'} ${what} from ${from}.${unchanged ? ` ${unchanged} more you already have.` : ''}`,
    ...conflicts.map(
      ({ path, reason, overwritten }) =>
        `${style.yellow('Conflict:')} ${style.path(path)} ${WHY[reason]}; ${overwritten ? 'replaced, with a revision kept' : 'yours stands'}.`,
    ),
    ...(kept ? [style.dim('Add --overwrite to take the imported text of those that differ.')] : []),
  ].join('\n');
}
