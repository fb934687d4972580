import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Context } from '../../base/context.ts';
import { refused } from '../../base/errors.ts';
import { removeTemporaries, writeAtomic } from '../../base/files.ts';
import { withLock } from '../../base/lock.ts';
import { type Checkout, findCheckout, mainCheckout } from '../../git/git.ts';
import { projectAt } from '../../git/project.ts';
import type { Ledger } from '../ledger.ts';
import { folderOf, hopeLedger, ledgerPath, ownHome } from './folders.ts';
import { readLedger, writeLedger } from './ledger-file.ts';
import { moveLedger, ownLock } from './moving.ts';
import { rekeySecretNames } from './secret-names.ts';
import { readState, type State, writeState } from './state.ts';

export function checkoutOf({ cwd }: Context): Checkout {
  const checkout = findCheckout(cwd);
  if (checkout) return checkout;
  throw refused('not_a_repository', `A debrief is about a Git repository, and ${cwd} is not in one.`);
}

/** One project's ledger and debrief. Valid only inside `withStore`. */
export class Store {
  readonly checkout: Checkout;
  readonly project: string;
  readonly folder: string;
  readonly state: State;
  /** What opening it did, for the person to hear. */
  readonly warnings: string[] = [];
  #ledger: Ledger | undefined;
  #hasNewKeys = false;

  constructor(context: Context, checkout: Checkout) {
    this.checkout = checkout;
    this.project = projectAt(checkout.root, context.env).name;
    this.folder = folderOf(context, this.project);
    removeTemporaries(this.folder);
    this.warnings.push(...moveLedger(context, mainCheckout(checkout), this.project));
    if (!existsSync(this.path)) this.#begin(context);
    const state = readState(this.folder);
    this.state = { open: null, last: null, merges: [], ...state, project: this.project };
    if (state?.project !== this.project) this.saveState();
  }

  get ledger(): Ledger {
    if (!this.#ledger) {
      this.#ledger = readLedger(this.path) ?? new Map();
      this.#hasNewKeys = rekeySecretNames(this.#ledger, this.state);
    }
    return this.#ledger;
  }

  get slug(): string {
    return basename(this.folder);
  }

  get path(): string {
    return ledgerPath(this.folder);
  }

  saveLedger(): void {
    // Adopted entries may need new keys too. The state goes first, since reading the old ledger gives the same keys again.
    if (rekeySecretNames(this.ledger, this.state) || this.#hasNewKeys) this.saveState();
    writeLedger(this.path, this.ledger);
  }

  saveState(): void {
    writeState(this.folder, this.state);
  }

  #begin(context: Context): void {
    const original = hopeLedger(context, this.project) ?? hopeLedger(context, mainCheckout(this.checkout));
    const ledger = (original && readLedger(original)) || new Map();
    rekeySecretNames(ledger, { open: null, last: null, merges: [] });
    // The home folder, or the folder that REINS_HOME names, may itself be in a repository.
    writeAtomic(join(ownHome(context), '.gitignore'), '*\n');
    writeLedger(this.path, ledger);
    if (original) this.warnings.push(`Imported a copy of the ledger ${original}. The original is left as it is.`);
  }
}

/** Never wait for a person inside `work`. */
export function withStore<T>(context: Context, work: (store: Store) => T): Promise<T> {
  const checkout = checkoutOf(context);
  return withLock(ownLock(context), () => work(new Store(context, checkout)));
}
