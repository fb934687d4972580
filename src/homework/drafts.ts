import { existsSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { requireFormat } from '../base/append-log.ts';
import type { Context } from '../base/context.ts';
import { failed } from '../base/errors.ts';
import { listFolder, readOptional, writeAtomic } from '../base/files.ts';
import { shortHash } from '../base/hash.ts';
import { fields, items, number, string, tryParse } from '../base/json.ts';
import { dataHome, type Place } from '../base/locations.ts';
import type { Dismissal } from './dismissals.ts';
import { type Finding, firstQuotes } from './finding.ts';

const FORMAT = 1;

/** A saved draft: Markdown that the person may edit, and beside it a JSON file of what it covers. */
export interface Draft {
  /** What names it on the command line: the end of its name, or its path if it is kept elsewhere. */
  id: string;
  path: string;
  projects: string[];
  sessions: string[];
  /** A name for each occurrence of each finding, the same in any language and on any day. */
  mistakes: string[];
}

const folderOf = (place: Place): string => join(dataHome(place), 'drafts');
const coverPath = (path: string): string => path.replace(/\.md$/, '.json');
const idOf = (path: string): string => /-([\da-f]{8})\.md$/.exec(path)?.[1] ?? path;

const mistakeName = (category: string, { session, line }: { session: string; line: number }): string =>
  shortHash(`${category} ${session} ${line}`, 12);

const mistakesIn = ({ id, category, evidence }: Finding): string[] =>
  evidence.length ? firstQuotes(evidence).map((quote) => mistakeName(category, quote)) : [id];

/** A draft is named by its content, so a second run saves nothing new, and leaves any edits alone. */
export function saveDraft(place: Place, date: string, text: string, findings: Finding[]): Draft {
  const id = shortHash(text);
  const path = join(folderOf(place), `${date}-homework-${id}.md`);
  if (existsSync(path)) return draftAt(path);
  const cover = {
    projects: [...new Set(findings.flatMap(({ projects }) => projects))],
    sessions: [...new Set(findings.flatMap(({ sessions }) => sessions))],
    mistakes: findings.flatMap(mistakesIn),
  };
  writeAtomic(coverPath(path), JSON.stringify({ v: FORMAT, ...cover }));
  writeAtomic(path, text);
  return { id, path, ...cover };
}

function draftAt(path: string): Draft {
  const { v, projects, sessions, mistakes } = fields(tryParse(readOptional(coverPath(path))));
  requireFormat(coverPath(path), number(v), FORMAT);
  return {
    id: idOf(path),
    path,
    projects: items(projects).map(string),
    sessions: items(sessions).map(string),
    mistakes: items(mistakes).map(string),
  };
}

const savedPaths = (place: Place): string[] =>
  listFolder(folderOf(place)).flatMap(({ name }) => (name.endsWith('.md') ? join(folderOf(place), name) : []));

export const savedDrafts = (place: Place): Draft[] => savedPaths(place).map(draftAt);

/** By its id or its path. A copy that keeps a saved draft's name covers what that draft does. */
export function findDraft(context: Context, name: string): Draft {
  const saved = savedPaths(context);
  const given = resolve(
    context.cwd,
    name.replace(/^~(?=\/)/, () => context.home),
  );
  const byId = saved.find((path) => idOf(path) === name);
  const path = byId ?? given;
  const original = saved.find((other) => basename(other) === basename(path));
  if (!existsSync(path))
    throw failed(
      'unknown_draft',
      `There is no draft "${name}". Drafts are in ${folderOf(context)}.`,
      'reins homework --dry-run',
    );
  const cover = original ? draftAt(original) : { projects: [], sessions: [], mistakes: [] };
  return { ...cover, id: path === original ? idOf(path) : path, path };
}

/** Removes the drafts that report what was dismissed. Returns those that stay, because the person has edited them. */
export function withdrawDrafts(place: Place, dismissed: Dismissal[]): Draft[] {
  const names = new Set(dismissed.flatMap((one) => [one.finding, mistakeName(one.category, one)]));
  const outdated = savedDrafts(place).filter(({ mistakes }) => mistakes.some((name) => names.has(name)));
  const edited = outdated.filter(({ id, path }) => shortHash(readOptional(path) ?? '') !== id);
  for (const draft of outdated) if (!edited.includes(draft)) removeDraft(draft);
  return edited;
}

export function removeDraft({ path }: Draft): void {
  rmSync(path, { force: true });
  rmSync(coverPath(path), { force: true });
}
