import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Context, Env } from '../../base/context.ts';
import { messageOf } from '../../base/errors.ts';
import { listFolder } from '../../base/files.ts';
import { hold, isHeld, withLock } from '../../base/lock.ts';
import { readSettings } from '../../config/config.ts';
import { configTextAt } from '../../config/config-text.ts';
import { OPERATION_STATE } from '../../config/owned/operations.ts';
import type { Repository } from '../../git/repository.ts';
import { homeOf } from '../checkouts.ts';
import { tell } from './observer.ts';

// Whoever wants a slot holds a numbered ticket, and may run once fewer tickets than the cap are held before it. Those
// only ever go away, so nobody is overtaken; and the kernel frees the ticket of a command that dies.

const POLL_MS = 50;
const TICKET = /^(\d+)-(\d+)-[0-9a-f]+\.lock$/;

interface Wait {
  signal?: AbortSignal;
  /** Gets a line of progress, and empty text when the wait is over. */
  onWait(text: string): void;
}

export interface Slot {
  /** For the commands that run in it. */
  env: Env;
  waitedMs: number;
  warnings: string[];
  release(): void;
}

const UNCAPPED: Slot = { env: { REINS_TEST_SLOT: '1' }, waitedMs: 0, warnings: [], release() {} };

/** The ticket of the command that started this one, if it is of this repository. */
function inheritedTicket(repository: Repository): string | null {
  const ticket = repository.env.REINS_TEST_TICKET;
  return ticket && dirname(ticket) === repository.shared(OPERATION_STATE.slots) ? ticket : null;
}

/**
 * For a command that runs inside a slot and must wait for a lock: the lock's holder may be waiting for that very slot.
 * It takes one of its own when it comes to its tests.
 */
export function giveUpInheritedSlot(repository: Repository): void {
  const ticket = inheritedTicket(repository);
  if (ticket) rmSync(ticket, { force: true });
}

function isInSlot(repository: Repository): boolean {
  const ticket = inheritedTicket(repository);
  return repository.env.REINS_TEST_SLOT === '1' && (!ticket || isHeld(ticket));
}

/** The main checkout's, so that every task counts to the same number. */
async function capOf(repository: Repository): Promise<number> {
  const home = homeOf(repository);
  const keeper = home.root === home.commonDir ? repository : home;
  const { settings } = await readSettings(keeper.root, 'gate', configTextAt(keeper.root, keeper.env));
  return settings.concurrent_test_runs ?? 1;
}

function joinLine(folder: string): Promise<{ ticket: string; ahead: string[]; release(): void }> {
  return withLock(join(folder, 'line.lock'), () => {
    const ahead: string[] = [];
    for (const { name } of listFolder(folder).filter((entry) => TICKET.test(entry.name))) {
      if (isHeld(join(folder, name))) ahead.push(name);
      else rmSync(join(folder, name), { force: true });
    }
    ahead.sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10));
    const number = Number.parseInt(ahead.at(-1) ?? '0', 10) + 1;
    const ticket = join(folder, `${number}-${process.pid}-${randomBytes(4).toString('hex')}.lock`);
    return { ticket, ahead, release: hold(ticket) };
  });
}

async function queueUp(repository: Repository, cap: number, { signal, onWait }: Wait): Promise<Slot> {
  const folder = repository.shared(OPERATION_STATE.slots);
  const { ticket, release, ...line } = await joinLine(folder);
  const since = performance.now();
  let { ahead } = line;
  const mustWait = ahead.length >= cap;
  try {
    while (ahead.length >= cap && !signal?.aborted) {
      onWait(`Waiting for a test slot (${ahead.length} ahead, first process ${TICKET.exec(ahead[0] ?? '')?.[2]})`);
      await sleep(POLL_MS);
      ahead = ahead.filter((name) => isHeld(join(folder, name)));
    }
  } catch (error) {
    release();
    throw error;
  } finally {
    if (mustWait) onWait('');
  }
  return {
    env: { ...UNCAPPED.env, REINS_TEST_TICKET: ticket },
    waitedMs: mustWait ? Math.round(performance.now() - since) : 0,
    warnings: [],
    release() {
      try {
        release();
      } catch {
        // The lock is free, and the next in line removes the file.
      }
    },
  };
}

/** Waits for a slot, or until `signal`. Slots only share out the machine, so tests run without one if they are broken. */
export async function takeSlot(repository: Repository, wait: Wait): Promise<Slot> {
  try {
    const cap = isInSlot(repository) ? 0 : await capOf(repository);
    return cap ? await queueUp(repository, cap, wait) : UNCAPPED;
  } catch (error) {
    const folder = repository.shared(OPERATION_STATE.slots);
    return {
      ...UNCAPPED,
      warnings: [`This ran without a test slot, as ${folder} cannot be used: ${messageOf(error)}`],
    };
  }
}

/** One slot for all the tests of a run. It is held only while one is ready, since a check may want a slot too. */
export class SharedSlot {
  readonly #take: () => Promise<Slot>;
  #slot: Promise<Slot> | null = null;
  #sharers = 0;

  constructor(context: Context, repository: Repository, wait: Wait) {
    this.#take = async () => {
      const slot = await takeSlot(repository, wait);
      for (const warning of slot.warnings) await tell(context, { kind: 'warned', warning });
      if (slot.waitedMs) await tell(context, { kind: 'waited', ms: slot.waitedMs });
      return slot;
    };
  }

  /** `work` calls `take` if it needs the slot, and gets the variables for its commands. */
  async share<T>(work: (take: () => Promise<Env>) => Promise<T>): Promise<T> {
    this.#sharers++;
    try {
      return await work(async () => {
        this.#slot ??= this.#take();
        return (await this.#slot).env;
      });
    } finally {
      this.#sharers--;
      // Not at once: a test that needed this one keeps the slot.
      setImmediate(() => this.#sharers || this.release());
    }
  }

  async release(): Promise<void> {
    const slot = this.#slot;
    this.#slot = null;
    (await slot)?.release();
  }
}
