import type { Context } from '../../base/context.ts';
import { refused } from '../../base/errors.ts';
import type { Implementation, Outcome, Style } from '../../base/operation.ts';
import { plural } from '../../base/text.ts';
import { openRepository, type Repository } from '../../git/repository.ts';
import { unchangedText } from '../decision.ts';
import { liveRuns } from '../logbook/journal.ts';
import { Logbook } from '../logbook/store.ts';

type How = 'seal' | 'reset';

interface Input {
  dryRun: boolean;
}

interface Result extends Outcome {
  applied: boolean;
  /** How many readable entries the logbook had. */
  entries: number;
  /** What a seal made. */
  archive: string | null;
  /** Null if the logbook is empty. */
  preview: string | null;
}

function requireQuiet(repository: Repository, now: number): void {
  const running = liveRuns(repository, now);
  if (!running.length) return;
  const names = running.map(({ verb, checkout }) => `\n  reins ${verb}, in ${checkout}`).join('');
  throw refused(
    'commands_running',
    `These have yet to write to the logbook. Run this again when they have finished:${names}`,
    `reins progress ${running[0]?.handle}`,
  );
}

async function close(how: How, { dryRun }: Input, context: Context): Promise<Result> {
  const here = openRepository(context);
  const logbook = new Logbook(here);
  const recovered = !dryRun && (await logbook.recover());
  const { entries, warnings } = logbook.read();
  if (recovered) warnings.push('An earlier seal or reset had been cut short, and is now finished.');
  const dates = entries.length ? `, from ${entries[0]?.time.slice(0, 10)} to ${entries.at(-1)?.time.slice(0, 10)}` : '';
  const fate =
    how === 'seal'
      ? 'They move to an archive, and patterns starts afresh.'
      : 'They are deleted for good. Archives stay.';
  const preview = logbook.bytes()
    ? `The logbook has ${plural(entries.length, 'entry', 'entries')}${dates}. ${fate}`
    : null;
  const unchanged = {
    applied: false,
    entries: entries.length,
    archive: null,
    preview,
    warnings,
    next: 'reins patterns',
  };
  if (dryRun) return preview ? { ...unchanged, next: `reins patterns ${how}` } : unchanged;

  const { terminal } = context;
  const question = how === 'seal' ? 'Seal the logbook?' : 'Delete the logbook?';
  if (!terminal)
    throw refused(
      'confirmation_required',
      `${question} That is for a person to decide, and there is no terminal to ask on. No option confirms it.`,
      `reins patterns ${how} --dry-run`,
    );
  requireQuiet(here, context.now());
  if (!preview) return unchanged;
  terminal.show(preview);
  if (!(await terminal.confirm(question))) return { ...unchanged, next: null };
  const archive = await logbook.close(how, context.now(), () => {
    requireQuiet(here, context.now());
    if (how === 'reset' && logbook.read().entries.length > entries.length)
      throw refused(
        'logbook_changed',
        'The logbook has grown since you were asked. Nothing was deleted.',
        'reins patterns reset',
      );
  });
  return { ...unchanged, applied: true, archive, next: `reins patterns${archive ? ` --logbook-file ${archive}` : ''}` };
}

function render({ applied, archive, preview }: Result, { green }: Style, { dryRun }: Input): string {
  if (applied) return green(archive ? `The logbook is sealed as ${archive}.` : 'The logbook is empty now.');
  if (!preview) return 'The logbook is empty.';
  return unchangedText(preview, dryRun);
}

export const closing = (how: How): Implementation<Input, Result> => ({
  run: (input, context) => close(how, input, context),
  render,
});
