import { existsSync } from 'node:fs';
import { dirname, join, posix, relative, resolve } from 'node:path';
import { encodingFault } from '../base/encoding.ts';
import { messageOf } from '../base/errors.ts';
import { listFolder, readOptional, readText } from '../base/files.ts';
import { type Place, tilde } from '../base/locations.ts';
import { CLIENT_NAMES, type ClientName } from '../clients/names.ts';
import { CLIENTS } from '../clients/registry.ts';
import type { InstructionHabits, Site } from '../clients/wiring.ts';
import { git, realPath } from '../git/git.ts';
import { isWithin } from '../git/project.ts';
import { importsIn } from './markdown.ts';

const IMPORT_DEPTH = 5;
const FOLDER_DEPTH = 4;
const MARKDOWN = /\.(?:md|mdc|markdown|txt)$/i;
/** Instruction files here are samples, or came with somebody else's code. */
const NOT_OURS =
  /(?:^|\/)(?:\.[^/]+|node_modules|vendor|third[_-]party|_*fixtures?_*|testdata|test-fixtures|templates?)\//;

export interface InstructionFile {
  path: string;
  /** From the top of the project, or from `~` for one of the person's own. */
  name: string;
  text: string;
  /** Those that load it. */
  clients: ClientName[];
  /** It is the person's own, and holds in every project. */
  personal: boolean;
  /** For a file in a subfolder, which holds only there. */
  folder?: string;
}

function markdownUnder(folder: string, depth = FOLDER_DEPTH): string[] {
  try {
    return listFolder(folder)
      .flatMap(({ name }) => {
        if (/\.mdc?$/.test(name)) return join(folder, name);
        return depth ? markdownUnder(join(folder, name), depth - 1) : [];
      })
      .sort();
  } catch {
    return [];
  }
}

/** Gathers files by what they really are, so that a link or a second import adds only its client. */
class Shelf {
  readonly files = new Map<string, InstructionFile>();
  readonly warnings: string[] = [];
  readonly #root: string;
  readonly #home: string;

  constructor(root: string, home: string) {
    this.#root = realPath(root);
    this.#home = home;
  }

  add(given: string, client: ClientName, how: Pick<InstructionFile, 'personal' | 'folder'>, importsLeft: number): void {
    const real = realPath(given);
    const file = this.files.get(real) ?? this.#read(isWithin(real, this.#root) ? real : given, how);
    if (!file) return;
    this.files.set(real, file);
    if (file.clients.includes(client)) return;
    file.clients.push(client);
    for (const name of importsLeft ? importsIn(file.text) : []) {
      const path = realPath(
        resolve(
          dirname(given),
          name.replace(/^~(?=\/)/, () => this.#home),
        ),
      );
      // A repository comes from other people, so what it imports from outside itself is not read.
      const isAllowed = how.personal || isWithin(path, this.#root);
      if (isAllowed && MARKDOWN.test(path)) this.add(path, client, how, importsLeft - 1);
    }
  }

  #read(path: string, how: Pick<InstructionFile, 'personal' | 'folder'>): InstructionFile | null {
    const name = how.personal ? tilde(path, this.#home) : relative(this.#root, path).replaceAll('\\', '/');
    const file = { path, name, clients: [], ...how };
    try {
      const text = readText(path);
      const fault = encodingFault(text ?? '');
      if (fault) this.warnings.push(`${path}: ${fault}`);
      return text === null ? null : { ...file, text };
    } catch (error) {
      this.warnings.push(`The rules in ${path} were not read: ${messageOf(error)}`);
      return { ...file, text: '' };
    }
  }
}

function nestedFiles(root: string, names: Set<string>, { env }: Place): string[] {
  const patterns = [...names].map((name) => `*/${name}`);
  const listed = git(['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...patterns], root, env);
  return (listed ?? '').split('\0').filter((path) => path && !NOT_OURS.test(path));
}

function namedBy(habits: InstructionHabits, site: Site): string[] {
  const base = site.root ?? site.home;
  try {
    const own = site.root ? habits.loads((name) => existsSync(join(base, name)), site) : [];
    return [...own, ...habits.also(site)].flatMap((name) =>
      name.endsWith('/') ? markdownUnder(resolve(base, name)) : resolve(base, name),
    );
  } catch {
    // Doctor reports settings that cannot be read. The client's usual file still holds rules.
    return site.root ? [join(base, habits.own)] : [];
  }
}

/** Every instruction file that a client loads in this project: the project's, then those of subfolders, then the person's. */
export async function instructionFiles(
  given: string,
  place: Place,
): Promise<{ files: InstructionFile[]; warnings: string[] }> {
  const root = realPath(given);
  const clients = await Promise.all(
    CLIENT_NAMES.map(async (client) => ({ client, habits: (await CLIENTS[client].loadWiring()).instructions })),
  );
  const shelf = new Shelf(root, place.home);
  const siteAt = (top: string | null): Site => ({
    ...place,
    root: top,
    read: (path) => readOptional(resolve(top ?? place.home, path)),
  });
  const nested = nestedFiles(root, new Set(clients.flatMap(({ habits }) => habits.nested)), place);
  const depthIn = ({ importsIn }: InstructionHabits, path: string): number =>
    importsIn.includes(posix.basename(path)) ? IMPORT_DEPTH : 0;

  for (const { client, habits } of clients)
    for (const path of namedBy(habits, siteAt(root)))
      shelf.add(path, client, { personal: false }, depthIn(habits, path));
  for (const { client, habits } of clients)
    for (const name of nested.filter((path) => habits.nested.includes(posix.basename(path))))
      shelf.add(join(root, name), client, { personal: false, folder: posix.dirname(name) }, depthIn(habits, name));
  for (const { client, habits } of clients)
    for (const path of namedBy(habits, siteAt(null)))
      shelf.add(path, client, { personal: true }, depthIn(habits, path));
  return { files: [...shelf.files.values()], warnings: shelf.warnings };
}
