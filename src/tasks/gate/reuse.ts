import * as v from 'valibot';
import type { Env } from '../../base/context.ts';
import { sha256 } from '../../base/hash.ts';
import { matcher } from '../../base/patterns.ts';
import { run } from '../../base/process.ts';
import { keepNewest, objectName, removeRecord, StateFile } from '../../base/state-file.ts';
import { TASK_STATE } from '../../config/task-ownership.ts';
import type { Repository } from '../../git/repository.ts';
import type { Check } from './checks.ts';

const KEPT = 512;
const TOOLCHAIN_MS = 30_000;
const PASS = new StateFile(v.object({ name: v.string(), commit: objectName }), { disposable: true });

/** Remembers the passes of jobs that declare their inputs. */
export class Passes {
  readonly #repository: Repository;
  readonly #commit: string;
  readonly #env: Env;
  readonly #paths = new Map<Check, string>();
  #files: string[] | undefined;

  constructor(repository: Repository, commit: string, env: Env) {
    this.#repository = repository;
    this.#commit = commit;
    this.#env = env;
  }

  /** Whether it has passed with these very inputs. Call this before `record`. */
  async has(check: Check): Promise<boolean> {
    const key = await this.#keyOf(check);
    if (!key) return false;
    const path = this.#repository.shared(TASK_STATE.passes, `${key}.json`);
    this.#paths.set(check, path);
    return PASS.read(path) !== null;
  }

  record(check: Check, passed: boolean): void {
    const path = this.#paths.get(check);
    if (!path) return;
    if (passed) PASS.write(path, { name: check.name, commit: this.#commit });
    else removeRecord(path);
    keepNewest(this.#repository.shared(TASK_STATE.passes), KEPT);
  }

  /** Null where a pass must not be reused: the inputs match nothing, or a toolchain command fails. */
  async #keyOf({ run: commands, reuse }: Check): Promise<string | null> {
    if (!reuse) return null;
    this.#files ??= this.#repository.list(['ls-tree', '-r', '-z', '--full-tree', this.#commit]);
    const isInput = matcher(reuse.inputs);
    const files = this.#files.filter((entry) => isInput(entry.slice(entry.indexOf('\t') + 1)));
    const options = { cwd: this.#repository.root, env: this.#env, timeoutMs: TOOLCHAIN_MS };
    const tools = await Promise.all(reuse.toolchain.map((command) => run('/bin/sh', ['-c', command], options)));
    if (!files.length || tools.some(({ exitCode }) => exitCode !== 0)) return null;
    const values = reuse.environment.map((name) => this.#env[name] ?? null);
    return sha256(JSON.stringify([commands, reuse, files, values, tools]));
  }
}
