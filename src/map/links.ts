import { join, posix } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { ReinsError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { didYouMean } from '../base/suggest.ts';
import { plural } from '../base/text.ts';
import { isMarkdown } from '../git/project-files.ts';
import { frontMatterOf } from './front-matter.ts';
import { type Outline, outlineOf } from './markdown.ts';
import { PAGE_LIMIT, type ProjectMap } from './pages.ts';
import type { Tree } from './tree.ts';

export interface LinkFault {
  kind: 'dead_link' | 'dead_anchor' | 'private_link';
  /** To follow the link's destination. */
  why: string;
}

/** A page with more anchors gets no suggestions. */
const MOST_COMPARED = 300;
const ELSEWHERE = /^(?:(?!file:)[a-z][a-z\d+.-]+:|\/\/)/i;
const ON_ONE_MACHINE = /^(?:file:|[a-z]:[\\/]|~\/)/i;
const PARTS = /^([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/s;
const LINES = /^L(\d+)(?:C\d+)?(?:-L(\d+)(?:C\d+)?)?$/;
const PRIVATE = /(?:^|\/)(_internal|_private)(?:\/|$)/;

/** Follows the links of one map, and reads each page that they lead to once. */
export class Links {
  readonly #map: ProjectMap;
  readonly #tree: Tree;
  readonly #anchors = new Map<string, Set<string> | null>();

  constructor(map: ProjectMap, tree: Tree) {
    this.#map = map;
    this.#tree = tree;
  }

  /** Saves reading a page again. */
  know(path: string, { anchors }: Outline): void {
    this.#anchors.set(path, new Set([...anchors].map((anchor) => anchor.normalize())));
  }

  /** `from` is the path of the page that has the link. */
  faultOf(link: string, from: string, published: boolean): LinkFault | null {
    if (ON_ONE_MACHINE.test(link)) return { kind: 'dead_link', why: 'names a file on one machine' };
    if (ELSEWHERE.test(link)) return null;
    const [, target = '', query = '', fragment = ''] = PARTS.exec(link) ?? [];
    const anchor = percentDecoded(fragment).normalize();
    if (!target) return this.#anchorFault(from, anchor);

    const given = percentDecoded(target);
    const found = this.#tree.find(posix.join(given.startsWith('/') ? '.' : posix.dirname(from), given, '.'));
    if (found.kind === 'dead') return { kind: 'dead_link', why: found.why };
    const { kind, path } = found;
    const hidden = published && this.#privateFolderOf(path);
    if (hidden) return { kind: 'private_link', why: `leads from a published page into ${hidden}/` };

    if (!anchor || kind === 'opaque') return null;
    if (kind === 'folder') return this.#readmeFault(path, anchor);
    return isMarkdown(path) && !/\bplain=1\b/.test(query)
      ? this.#anchorFault(path, anchor)
      : this.#lineFault(path, anchor);
  }

  #privateFolderOf(path: string): string | undefined {
    const inMap = posix.relative(`/${this.#map.dir}`, `/${path}`);
    return inMap.startsWith('../') ? undefined : PRIVATE.exec(inMap)?.[1];
  }

  /** A link to a folder shows its README. */
  #readmeFault(folder: string, anchor: string): LinkFault | null {
    const index = this.#tree.find(posix.join(folder, 'README.md'));
    return index.kind === 'file' && anchor !== 'readme' ? this.#anchorFault(index.path, anchor) : null;
  }

  /** Null for a file that is too large to look into. */
  #read(path: string): string | null {
    try {
      return readText(join(this.#map.repository.root, path), PAGE_LIMIT);
    } catch (error) {
      if (error instanceof ReinsError) return null;
      throw error;
    }
  }

  #anchorFault(path: string, anchor: string): LinkFault | null {
    if (!this.#anchors.has(path)) {
      const text = this.#read(path);
      if (text === null) this.#anchors.set(path, null);
      else this.know(path, outlineOf(frontMatterOf(text).body));
    }
    const anchors = this.#anchors.get(path);
    const wanted = anchor.replace(/^user-content-/, '');
    if (!anchors || /^(?:top)?$/i.test(wanted)) return null;
    if ([anchor, wanted, wanted.toLowerCase()].some((form) => anchors.has(form))) return null;
    const hint = didYouMean(`#${wanted}`, anchors.size > MOST_COMPARED ? [] : [...anchors].map((known) => `#${known}`));
    return { kind: 'dead_anchor', why: `names no heading of ${path}.${hint}` };
  }

  #lineFault(path: string, anchor: string): LinkFault | null {
    const [, first, last = first] = LINES.exec(anchor) ?? [];
    const text = first ? this.#read(path) : null;
    if (text === null) return null;
    const count = text.replace(/\n$/, '').split('\n').length;
    if (Math.max(Number(first), Number(last)) <= count) return null;
    return { kind: 'dead_anchor', why: `is past the end of ${path}, which has ${plural(count, 'line')}` };
  }
}
