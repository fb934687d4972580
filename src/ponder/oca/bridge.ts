import type { Context } from '../../base/context.ts';
import { codeOf, failed, isSystemError, messageOf } from '../../base/errors.ts';
import { appendLines } from '../../base/files.ts';
import { plain } from '../../base/text.ts';
import { type Audit, timeOf } from '../store/audit.ts';
import { callServer, missingTables, type Sql } from './server.ts';
import { type OcaSettings, ocaSettings } from './settings.ts';

const OCA_LOG = 'oca.log';

export interface OcaState {
  mode: OcaSettings['mode'];
  dsn: string;
  reachable: boolean;
  /** Why it cannot be used; null if it can, or is off. */
  problem: string | null;
}

/**
 * The way to the OCA, a memory in PostgreSQL that outlives projects. The first failure closes it for the rest of the
 * process, so a slow server is waited for once. Only `PONDER_OCA=on` makes a failure an error.
 */
export class Bridge {
  readonly settings: OcaSettings;
  readonly #context: Context;
  #problem: string | null = null;
  #unlogged: string | null = null;

  constructor(context: Context) {
    this.settings = ocaSettings(context.env);
    this.#context = context;
  }

  async #call<T>(what: string, work: (sql: Sql) => Promise<T>): Promise<T | null> {
    const { mode, dsn, address } = this.settings;
    if (mode === 'off' || this.#problem !== null) return null;
    try {
      return await callServer(dsn, work);
    } catch (error) {
      this.#problem = plain(messageOf(error) || codeOf(error) || '');
      this.#unlogged = `${timeOf(this.#context)} ${what} at ${address}: ${this.#problem}`;
      return null;
    }
  }

  /** Asks whether the server answers and has the tables. It never throws, and writes nothing. */
  async probe(): Promise<OcaState> {
    const usable = await this.#call('probe', async (sql) => {
      const missing = await missingTables(sql);
      if (missing.length) throw new Error(`it lacks ${missing.join(', ')}, which "reins ponder oca-init" creates`);
      return true;
    });
    return { mode: this.settings.mode, dsn: this.settings.address, reachable: usable === true, problem: this.#problem };
  }

  /** Call it before changing an audit, so that a required server that is away leaves the audit as it was. */
  async ready(audit: Audit | null): Promise<void> {
    if (this.settings.mode !== 'on') return;
    await this.probe();
    this.#settle(audit, 'Nothing was changed.');
  }

  /** Null without a server. `audit` is null until there is one, and a failure is then logged by the next call. */
  async read<T>(audit: Audit | null, what: string, work: (sql: Sql) => Promise<T>): Promise<T | null> {
    const result = await this.#call(what, work);
    this.#settle(audit, 'Nothing was changed.');
    return result;
  }

  /** Tells the server of something that the audit has already recorded. */
  async write(audit: Audit, what: string, work: (sql: Sql) => Promise<void>): Promise<void> {
    await this.#call(what, work);
    this.#settle(audit, 'The audit itself has recorded this step, so do not repeat it.');
  }

  #settle(audit: Audit | null, consequence: string): void {
    if (audit && this.#unlogged) {
      try {
        appendLines(audit.file(OCA_LOG), [this.#unlogged], { shared: true });
      } catch (error) {
        if (!isSystemError(error)) throw error;
      }
      this.#unlogged = null;
    }
    const { mode, address } = this.settings;
    if (mode === 'on' && this.#problem !== null)
      throw failed(
        'oca_failed',
        `PONDER_OCA is on, and the OCA at ${address} failed: ${this.#problem}. ${consequence}`,
      );
  }
}

export function ocaLine({ mode, dsn, reachable, problem }: OcaState): string {
  if (mode === 'off') return 'off';
  return reachable
    ? `reachable - ${dsn}`
    : `unreachable${mode === 'auto' ? ', and optional' : ''} - ${dsn} (${problem})`;
}

/** For a command that only reports, and so goes on without a server that is required. */
export const ocaWarnings = ({ mode, dsn, problem }: OcaState): string[] =>
  mode === 'on' && problem ? [`PONDER_OCA is on, so no pass can be judged until ${dsn} works: ${problem}.`] : [];
