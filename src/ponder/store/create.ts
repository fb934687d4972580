import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, failed } from '../../base/errors.ts';
import type { Place } from '../../base/locations.ts';
import { shellWord } from '../../base/text.ts';
import type { Session } from '../model.ts';
import { shown } from '../values.ts';
import { STORE } from '../vocabulary.ts';
import { Audit, LOCK_FILE } from './audit.ts';
import { type Catalogue, homeStore } from './catalogue.ts';
import { writeStored } from './documents.ts';
import { LEDGER_FILE } from './ledger.ts';
import { VIEWS, writeView } from './views.ts';

export const RUBRIC_FILE = 'rubric.md';
/** Where agents stage input. It holds no session.json, so it is not taken for an audit. */
export const STAGING = 'tmp';

const LEADING_STOPWORDS = /^(?:(?:the|a|an|our|my|your|their|its|this|that|these|those|all|every|of)-)+/;
/** An audit may be committed. These parts of it belong to one machine. */
const UNTRACKED = '/.lock\n/oca.log\n/run/\n*.tmp\n';
const UNWRITABLE = ['EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST'];

/** Lowercase words of any script, joined by hyphens. */
export const slugOf = (text: string): string =>
  text
    .normalize('NFC')
    .toLowerCase()
    .replace(/['’]/g, '')
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '');

export function defaultSlug(subject: string, at: string): string {
  const words = [...slugOf(subject).replace(LEADING_STOPWORDS, '')].slice(0, 48).join('').replace(/-$/, '');
  return `${words || 'audit'}-${at.slice(0, 10)}`;
}

export const isSlug = (slug: string): boolean =>
  Buffer.byteLength(slug) <= 200 && slug !== STAGING && /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]*$/u.test(slug);

export function requireSlug(slug: string): void {
  if (isSlug(slug)) return;
  throw failed(
    'bad_slug',
    `--slug takes up to 200 letters, digits, dots, hyphens and underscores, other than "${STAGING}" (got ${shown(slug)}).`,
  );
}

/** Making the folder is what claims a slug, so two starts cannot get the same one. */
function claimFolder(store: string, catalogue: Catalogue, wanted: string, exact: boolean): string {
  mkdirSync(store, { recursive: true });
  for (let attempt = 1; ; attempt++) {
    const slug = attempt === 1 ? wanted : `${wanted}-${attempt}`;
    const taken = catalogue.folderOf(slug);
    try {
      if (!taken) {
        mkdirSync(join(store, slug));
        return join(store, slug);
      }
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
    if (exact) {
      const resume = taken && `reins ponder status --session ${shellWord(slug)}`;
      throw failed('session_exists', `Session "${slug}" already exists at ${taken ?? join(store, slug)}.`, resume);
    }
  }
}

export interface NewAudit {
  session: Omit<Session, 'store'>;
  /** The lens as it reads today. An audit keeps its own copy, so that its scale cannot shift under it. */
  rubricText: string;
  /** Fail, rather than add a number, if the slug is taken. */
  exactSlug: boolean;
}

export function createAudit({ session, rubricText, exactSlug }: NewAudit, catalogue: Catalogue, place: Place): Audit {
  let store: Session['store'] = 'project';
  let folder: string;
  try {
    folder = claimFolder(join(session.project, STORE), catalogue, session.slug, exactSlug);
  } catch (error) {
    if (!UNWRITABLE.includes(codeOf(error) ?? '')) throw error;
    store = 'home';
    folder = claimFolder(homeStore(place), catalogue, session.slug, exactSlug);
  }
  const audit = new Audit(folder, store === 'home', { ...session, store });
  writeStored(audit.file('.gitignore'), UNTRACKED);
  writeStored(audit.file(LOCK_FILE), '');
  writeStored(audit.file(LEDGER_FILE), '');
  writeStored(audit.file(RUBRIC_FILE), rubricText);
  for (const view of VIEWS) writeView(audit, view, []);
  // Until this is written, the folder is not an audit.
  audit.save({ slug: audit.slug }, session.createdAt);
  return audit;
}
