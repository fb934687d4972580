import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { askAgent } from '../../agent/driver.ts';
import type { Context } from '../../base/context.ts';
import { refused } from '../../base/errors.ts';
import { shortHash } from '../../base/hash.ts';
import { plural } from '../../base/text.ts';
import type { ClientName } from '../../clients/names.ts';
import type { Audit } from '../store/audit.ts';
import { readDocument, writeDocument } from '../store/documents.ts';

export const RUN_FOLDER = 'run';
const REPLIES = join(RUN_FOLDER, 'replies');

export interface AgentOptions {
  client: ClientName;
  timeoutMs: number;
  parallel: number;
  maxCalls: number;
}

/** What a reply must look like: the strict form that is asked for, and the one that is accepted. */
export interface Form<Reply> {
  requested: v.GenericSchema;
  schema: v.GenericSchema<unknown, Reply>;
}

/** The user's agent, working for one audit. Each reply is saved as it arrives, so that none is paid for twice. */
export class Agent {
  /** The questions that were put to the client, and those that a saved reply answered. */
  calls = 0;
  reused = 0;
  readonly #audit: Audit;
  readonly #context: Context;
  readonly #options: AgentOptions;

  constructor(audit: Audit, context: Context, options: AgentOptions) {
    this.#audit = audit;
    this.#context = context;
    this.#options = options;
  }

  progress(activity: string): void {
    const { pass, maxPasses } = this.#audit.session;
    this.#context.progress(`Pass ${pass} of at most ${maxPasses}: ${this.#options.client} is ${activity}`);
  }

  /** A reply is found again by its prompt. That holds the source, so a reply about code that has changed is not. */
  async ask<Reply>(prompt: string, { requested, schema }: Form<Reply>): Promise<Reply> {
    const { client, timeoutMs, maxCalls } = this.#options;
    const path = this.#audit.file(join(REPLIES, `${shortHash(prompt, 32)}.json`));
    const saved = v.safeParse(schema, readDocument(path)?.reply);
    if (saved.success) {
      this.reused++;
      return saved.output;
    }
    if (this.calls >= maxCalls)
      throw refused('too_many_calls', `Paused after ${plural(maxCalls, 'call')} of the agent, as --max-calls asks.`);
    this.calls++;
    const reply = await askAgent(this.#context, { client, prompt, schema, requested, timeoutMs });
    writeDocument(path, { reply });
    return reply;
  }

  /** After a failure nothing more is started, but the calls under way may finish and be saved. */
  async each<Item, Result>(
    activity: string,
    items: Item[],
    work: (item: Item, index: number) => Promise<Result>,
  ): Promise<Result[]> {
    const results: Result[] = [];
    const failures: unknown[] = [];
    const queue = items.entries();
    let done = 0;
    const show = (): void => this.progress(`${activity}, ${done} of ${plural(items.length, 'batch', 'batches')} done`);
    const worker = async (): Promise<void> => {
      for (const [index, item] of queue) {
        if (failures.length) return;
        try {
          results[index] = await work(item, index);
          done++;
          show();
        } catch (error) {
          failures.push(error);
        }
      }
    };
    show();
    await Promise.all(Array.from({ length: this.#options.parallel }, worker));
    if (failures.length) throw failures[0];
    return results;
  }

  /** Call it once the saved replies are in the ledger, or have proved useless. */
  discardReplies(): void {
    rmSync(this.#audit.file(REPLIES), { recursive: true, force: true });
  }
}
