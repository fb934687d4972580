import { existsSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import { table } from '../../base/layout.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { didYouMean } from '../../base/suggest.ts';
import { plural } from '../../base/text.ts';
import { identify } from '../../git/identity.ts';
import { remoteName } from '../../git/project.ts';
import { conceptsOf } from '../ledger.ts';
import { combineLedgers } from '../merging.ts';
import { folderOf, hopeLedger, type KnownLedger, ledgerPath, otherLedgers } from '../store/folders.ts';
import { readLedger } from '../store/ledger-file.ts';
import { readState, statePath } from '../store/state.ts';
import { type Store, withStore } from '../store/store.ts';

interface Input {
  from?: string;
  dryRun: boolean;
}

interface Result extends Outcome {
  slug: string;
  ledger: string;
  /** `keptAt` is where the old file now is. */
  adopted: { from: string; concepts: number; keptAt: string } | null;
  others: KnownLedger[];
}

/** `ours` is false for a file of the hope plugin, which is only ever read. */
function locate({ folder }: Store, context: Context, from: string): { path: string; ours: boolean } {
  // The name has no credentials, unlike the URL, so only it is ever printed.
  const name = remoteName(from);
  const projects = [name, resolve(context.cwd, name)];
  const listed = otherLedgers(context, folder).filter(({ slug }) => slug === from);
  const folders = [
    ...listed.map(({ slug }) => join(dirname(folder), slug)),
    ...projects.map((project) => folderOf(context, project)),
  ];
  const ours = folders.find((other) => other !== folder && existsSync(ledgerPath(other)));
  if (ours) return { path: ledgerPath(ours), ours: true };
  const hope = projects.map((project) => hopeLedger(context, project)).find(Boolean);
  if (hope) return { path: hope, ours: false };
  const slugs = otherLedgers(context, folder).map(({ slug }) => slug);
  const problem = folders.includes(folder)
    ? `${name} is this project. Name the place that it moved from.`
    : `There is no ledger for ${name}.${didYouMean(basename(folders[0] ?? ''), slugs)}`;
  throw failed('unknown_ledger', problem, 'reins own adopt');
}

function adopt(store: Store, context: Context, from: string, dryRun: boolean): Result['adopted'] {
  const { path, ours } = locate(store, context, from);
  const other = readLedger(path) ?? new Map();
  const old = ours ? readState(dirname(path)) : null;
  const keptAt = ours && !dryRun ? join(dirname(path), `ledger.adopted-${context.now()}.json`) : path;
  const adopted = { from: basename(dirname(path)), concepts: conceptsOf(other).length, keptAt };
  if (dryRun) return adopted;

  // Combining twice changes nothing, so a run that is cut short can be repeated.
  combineLedgers(store.ledger, other);
  store.saveLedger();
  if (old) {
    const { state } = store;
    state.open = state.open?.picks.length || state.open?.added.length ? state.open : (old.open ?? state.open);
    state.last ??= old.last;
    state.merges.unshift(...old.merges);
    store.saveState();
    rmSync(statePath(dirname(path)));
  }
  if (ours) renameSync(path, keptAt);
  return adopted;
}

/** Whether the ledger of this earlier name has come along by itself. */
function hasMovedHere({ project, checkout }: Store, context: Context, from: string): boolean {
  const given = [remoteName(from), resolve(context.cwd, from)];
  const earlier = identify(context, { name: project, root: checkout.root })?.earlier ?? [];
  return earlier.some(({ name }) => {
    const folder = folderOf(context, name);
    const isNamed = given.includes(name) || basename(folder) === from;
    return isNamed && !existsSync(ledgerPath(folder)) && !hopeLedger(context, name);
  });
}

export const run = ({ from, dryRun }: Input, context: Context): Promise<Result> =>
  withStore(context, (store) => {
    const isDone = from !== undefined && hasMovedHere(store, context, from);
    if (isDone) store.warnings.push('There is nothing to adopt: the ledger has moved with the project.');
    const adopted = from && !isDone ? adopt(store, context, from, dryRun) : null;
    const others = otherLedgers(context, store.folder);
    const toAdopt = others.length || adopted ? 'reins own adopt <old>' : null;
    const next = adopted && !dryRun ? 'reins own start' : toAdopt;
    return { slug: store.slug, ledger: store.path, adopted, others, warnings: store.warnings, next };
  });

export function render({ slug, adopted, others }: Result, style: Style, { dryRun }: Input): string {
  if (adopted) {
    const what = `${plural(adopted.concepts, 'concept')} from ${adopted.from} into ${slug}`;
    return dryRun ? `Would adopt ${what}.` : `Adopted ${what}. The old file is kept at ${style.path(adopted.keptAt)}.`;
  }
  if (!others.length) return `There is no ledger but this project's, ${slug}.`;
  const rows = table(others.map((other) => [`  ${other.slug}`, style.dim(other.project)]));
  return [`This project's ledger is ${slug}. The others:`, ...rows].join('\n');
}
