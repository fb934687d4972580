import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { failed, isSystemError, messageOf, ReinsError, refused } from '../../base/errors.ts';
import { listFolder } from '../../base/files.ts';
import type { Place } from '../../base/locations.ts';
import { didYouMean } from '../../base/suggest.ts';
import { shellWord } from '../../base/text.ts';
import { findCheckout, realPath } from '../../git/git.ts';
import { isWithin } from '../../git/project.ts';
import { shown } from '../values.ts';
import { STORE } from '../vocabulary.ts';
import { Audit } from './audit.ts';
import { ancestry, type Root, resolveRoot } from './root.ts';
import { SESSION_FILE } from './session.ts';

/** How every command names its audit. */
export interface Target {
  session?: string;
  project?: string;
}

export interface Unreadable {
  slug: string;
  folder: string;
  problem: string;
}

export const homeStore = ({ home }: Place): string => join(realPath(home), STORE);

/** The audits that can be seen from one folder. */
export class Catalogue {
  readonly root: Root;
  /** Nearest first. The last is the fallback in the home folder. */
  readonly stores: string[];
  /** The root, and the folders between it and here, which `start --project` may have made roots too. */
  readonly #projects: string[];
  readonly #homeStore: string;
  readonly #place: Place;

  constructor(place: Place, project?: string) {
    this.root = resolveRoot(place, project);
    this.#place = place;
    this.#homeStore = homeStore(place);
    const start = project === undefined ? this.root.projectFrom.cwd : this.root.project;
    this.#projects = ancestry(start).filter(
      (folder) => folder === this.root.project || isWithin(folder, this.root.project),
    );
    const nearer = this.#projects.slice(0, -1).map((folder) => join(folder, STORE));
    this.stores = [
      ...new Set([...nearer.filter((store) => existsSync(store)), join(this.root.project, STORE), this.#homeStore]),
    ];
  }

  #folders(): { slug: string; folder: string }[] {
    return this.stores
      .flatMap((store) => listFolder(store).map(({ name }) => ({ slug: name, folder: join(store, name) })))
      .filter(({ folder }) => existsSync(join(folder, SESSION_FILE)));
  }

  #open(folder: string): Audit {
    return new Audit(folder, dirname(folder) === this.#homeStore).requireNoLinks();
  }

  /** Every audit in the stores, the most recently touched first. */
  all(): { audits: Audit[]; unreadable: Unreadable[] } {
    const audits: Audit[] = [];
    const unreadable: Unreadable[] = [];
    for (const { slug, folder } of this.#folders()) {
      try {
        audits.push(this.#open(folder));
      } catch (error) {
        if (!(error instanceof ReinsError || isSystemError(error))) throw error;
        unreadable.push({ slug, folder, problem: messageOf(error) });
      }
    }
    audits.sort((a, b) => Date.parse(b.session.updatedAt) - Date.parse(a.session.updatedAt));
    return { audits, unreadable };
  }

  /** Those of this project. The home store also holds other projects' audits. */
  local(): Audit[] {
    return this.all().audits.filter(({ project }) => this.#projects.includes(project));
  }

  /** In a package of a monorepo: the named or the open audit of the whole repository, which needs --project from here. */
  above(slug?: string): Audit | undefined {
    const root = findCheckout(this.root.project)?.root;
    if (!root || root === this.root.project) return undefined;
    const audits = new Catalogue(this.#place, root).local();
    return audits.find((audit) => (slug === undefined ? audit.session.status === 'open' : audit.slug === slug));
  }

  #hintAbove(slug?: string): string {
    const audit = this.above(slug);
    return audit ? ` The repository has ${audit.slug}: add --project ${shellWord(audit.project)}.` : '';
  }

  folderOf(slug: string): string | undefined {
    return this.#folders().find((entry) => entry.slug === slug)?.folder;
  }

  /** The named audit; else this project's latest open one; else its latest. */
  find(slug?: string): Audit {
    if (slug !== undefined) {
      const folder = this.folderOf(slug);
      if (folder) return this.#open(folder);
      const hint = didYouMean(
        slug,
        this.#folders().map((entry) => entry.slug),
      );
      throw failed(
        'unknown_session',
        `There is no session ${shown(slug)} in ${this.stores.join(' or ')}.${this.#hintAbove(slug) || hint}`,
        'reins ponder list',
      );
    }
    const local = this.local();
    const audit = local.find(({ session }) => session.status === 'open') ?? local[0];
    if (audit) return audit;
    const own = this.all().unreadable.filter(({ folder }) => isWithin(folder, join(this.root.project, STORE)));
    if (own.length) throw refused('unreadable_session', own.map(({ problem }) => problem).join('\n'));
    throw failed('no_session', `There is no session in ${this.root.project}.${this.#hintAbove()}`);
  }
}

export const findAudit = ({ session, project }: Target, place: Place): Audit =>
  new Catalogue(place, project).find(session);
