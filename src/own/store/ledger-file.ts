import { encodingFault } from '../../base/encoding.ts';
import { failed, messageOf, type ReinsError } from '../../base/errors.ts';
import { MIB, readText, writeAtomic } from '../../base/files.ts';
import { isFields } from '../../base/json.ts';
import { brief } from '../../base/text.ts';
import { withoutSecrets } from '../../base/without-secrets.ts';
import { type Entry, type Ledger, OUTCOMES } from '../ledger.ts';
import { parseTimestamp } from '../timestamps.ts';

const LEDGER_LIMIT = 128 * MIB;
const KEYS = new Set(['mergedInto', 'debriefId', 'commit']);

const isOptionalText = (value: unknown): boolean => value === undefined || value === null || typeof value === 'string';

function eventFault(event: unknown): string | null {
  if (!isFields(event)) return 'is not an object';
  if (typeof event.debriefId !== 'string') return 'has no debriefId';
  if (typeof event.timestamp !== 'string' || Number.isNaN(parseTimestamp(event.timestamp)))
    return 'has no ISO 8601 timestamp';
  if (!(OUTCOMES as readonly unknown[]).includes(event.outcome))
    return `has an outcome that is not one of ${OUTCOMES.join(', ')}`;
  return isOptionalText(event.commit) && isOptionalText(event.question)
    ? null
    : 'has a commit or question that is not text';
}

function entryFault(entry: unknown): string | null {
  if (!isFields(entry)) return 'it is not an object';
  if (typeof entry.name !== 'string') return 'it has no name';
  if (typeof entry.mergedInto === 'string') return null;
  if (typeof entry.description !== 'string') return 'it has no description';
  if (!Array.isArray(entry.events)) return 'it has neither a list of events nor mergedInto';
  const at = entry.events.findIndex(eventFault);
  return at < 0 ? null : `event ${at + 1} ${eventFault(entry.events[at])}`;
}

/** Says where, and quotes nothing: the parser's own message can show part of the record. */
function syntaxFault(text: string, error: unknown): string {
  if (!text.trim()) return 'it is empty';
  const position = /at position (\d+)/.exec(messageOf(error))?.[1];
  return `it is not valid JSON${position ? ` at line ${text.slice(0, Number(position)).split('\n').length}` : ''}`;
}

/** `JSON.parse` keeps only the last of two entries with one key, as a merge by hand can leave. */
function repeatedKey(text: string): string | undefined {
  const keys = new Set<string>();
  let depth = 0;
  for (const [token] of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}]/g)) {
    if (token.length === 1) depth += token === '{' ? 1 : -1;
    else if (depth === 1) {
      const key: string = JSON.parse(token);
      if (keys.has(key)) return key;
      keys.add(key);
    }
  }
  return undefined;
}

/** Null if there is no such file. */
export function readLedger(path: string): Ledger | null {
  const damaged = (fault: string): ReinsError =>
    failed(
      'damaged_ledger',
      `The ledger ${path} is damaged: ${fault}. It is left as it is. Repair it, or move it away to start anew.`,
    );
  const text = readText(path, LEDGER_LIMIT);
  if (text === null) return null;
  const misread = encodingFault(text);
  if (misread) throw damaged(misread.slice(0, -1));
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (error) {
    throw damaged(syntaxFault(text, error));
  }
  if (!isFields(document)) throw damaged('it is not an object keyed by concept');
  const ledger: Ledger = new Map();
  for (const key of Object.keys(document)) {
    const fault = entryFault(document[key]);
    if (fault) throw damaged(`in "${brief(key, 80)}", ${fault}`);
    ledger.set(key, document[key] as Entry);
  }
  const repeated = repeatedKey(text);
  if (repeated !== undefined) throw damaged(`it has two entries with the key "${brief(repeated, 80)}"`);
  return ledger;
}

export function writeLedger(path: string, ledger: Ledger): void {
  const entries = withoutSecrets(Object.fromEntries(ledger), { keys: KEYS });
  // Written plainly, a replacement character in a question would be read back as a fault of encoding.
  writeAtomic(path, `${JSON.stringify(entries, null, 2).replaceAll('\ufffd', '\\ufffd')}\n`);
}
