import { existsSync, statSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { listFolder } from '../../base/files.ts';
import { shortHash } from '../../base/hash.ts';
import { dataHome, type Place } from '../../base/locations.ts';
import { projectOfFolder } from './state.ts';

const LONGEST_SLUG_BYTES = 200;

export const ownHome = (place: Place): string => join(dataHome(place), 'own');

export const ledgerPath = (folder: string): string => join(folder, 'ledger.json');

/** An empty ledger is `{}` and a line feed. */
export const hasConcepts = (folder: string): boolean =>
  (statSync(ledgerPath(folder), { throwIfNoEntry: false })?.size ?? 0) > 3;

/** A project's name as the name of one folder. */
function slugOf(project: string): string {
  const slug = project.replace(/[\p{Cc}/\\:*?"<>|]+/gu, '-').replace(/^[-.]+/, '') || 'root';
  return Buffer.byteLength(slug) > LONGEST_SLUG_BYTES
    ? `${[...slug].slice(0, 40).join('')}-${shortHash(project)}`
    : slug;
}

/** `acme/web-shop` and `acme-web/shop` have one slug, so whichever comes second gets a suffix. */
export function folderOf(place: Place, project: string): string {
  const slug = slugOf(project);
  // Forges do not tell `Acme/Shop` from `acme/shop`, so the spelling that came first keeps the ledger.
  const twin =
    isAbsolute(project) || existsSync(join(ownHome(place), slug))
      ? undefined
      : listFolder(ownHome(place)).find(({ name }) => name.toLowerCase() === slug.toLowerCase());
  const folder = join(ownHome(place), twin?.name ?? slug);
  const holder = projectOfFolder(folder);
  const taken =
    holder !== '' &&
    holder.toLowerCase() !== project.toLowerCase() &&
    slugOf(holder).toLowerCase() === slug.toLowerCase();
  const suffixed = `${folder}-${shortHash(project)}`;
  return taken || existsSync(ledgerPath(suffixed)) ? suffixed : folder;
}

/** The ledger that the hope plugin keeps for a project. It leaves the spelling of a path's slug to the model. */
export function hopeLedger({ home }: Place, project: string): string | undefined {
  const hope = join(home, '.claude/hope/own');
  const loosely = (slug: string): string =>
    slug
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, '-')
      .replace(/^-|-$/g, '');
  const slug = slugOf(project);
  if (existsSync(ledgerPath(join(hope, slug)))) return ledgerPath(join(hope, slug));
  if (!isAbsolute(project)) return undefined;
  return listFolder(hope)
    .filter(({ name }) => loosely(name) === loosely(slug))
    .map(({ name }) => ledgerPath(join(hope, name)))
    .find(existsSync);
}

export interface KnownLedger {
  slug: string;
  /** Empty if it is not known. */
  project: string;
}

export function otherLedgers(place: Place, folder: string): KnownLedger[] {
  return listFolder(ownHome(place))
    .map(({ name }) => join(ownHome(place), name))
    .filter((other) => other !== folder && existsSync(ledgerPath(other)))
    .map((other) => ({ slug: basename(other), project: projectOfFolder(other) }));
}
