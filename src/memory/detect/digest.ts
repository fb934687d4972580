import { detached } from '../../base/text.ts';
import type { SessionEvent } from '../../clients/events.ts';
import type { Digest, Digester } from '../../history/digest.ts';
import { DIGEST_NAME, type Mishap, type Statement } from '../digested.ts';
import { Failures } from './failures.ts';
import { preferencesIn } from './preferences.ts';

class Recollection implements Digester<Statement | Mishap> {
  readonly #statements: Statement[] = [];
  readonly #failures = new Failures();
  #at = -1;

  push(event: SessionEvent): void {
    const at = ++this.#at;
    if (event.kind === 'tool') this.#failures.call(event, at);
    else if (event.kind === 'denial') this.#failures.denial(event, at);
    else if (event.kind === 'human') {
      const { line, time } = event;
      for (const { instruction, quote, tentative } of preferencesIn(event.text))
        this.#statements.push({
          at,
          line,
          time,
          instruction: detached(instruction),
          quote: detached(quote),
          tentative,
        });
    }
  }

  finish(): (Statement | Mishap)[] {
    return [...this.#statements, ...this.#failures.mishaps];
  }
}

/** The rules that the person stated in a session, and what went wrong in it. */
export const memoryDigest: Digest<Statement | Mishap> = { name: DIGEST_NAME, start: () => new Recollection() };
