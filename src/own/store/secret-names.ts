import { withoutSecrets } from '../../base/without-secrets.ts';
import { freeKey, isConcept, type Ledger } from '../ledger.ts';
import type { State } from './state.ts';

// Writing a ledger redacts its texts. But a key is made from a name, and an imported tombstone may point at a name, so a
// secret in an older name would live on in the first, and its redaction would break the second.

const hasSecret = (text: string): boolean => withoutSecrets(text) !== text;

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Gives new keys to the entries whose keys hold a secret, and has every link follow. Returns whether there were any. */
export function rekeySecretNames(ledger: Ledger, state: Omit<State, 'project'>): boolean {
  const exposed = [...ledger].filter(([, { name }]) => hasSecret(name));
  if (!exposed.length) return false;
  const tombstones = [...ledger.values()].flatMap((entry) => (isConcept(entry) ? [] : entry));
  for (const tombstone of tombstones) {
    if (ledger.has(tombstone.mergedInto)) continue;
    const [key] = exposed.find(([, entry]) => entry !== tombstone && entry.name === tombstone.mergedInto) ?? [];
    if (key) tombstone.mergedInto = key;
  }

  const newKeys = new Map<string, string>();
  for (const [key, entry] of exposed.filter(([key, { name }]) => lettersOf(key).includes(lettersOf(name)))) {
    const newKey = freeKey(ledger, withoutSecrets(entry.name));
    newKeys.set(key, newKey);
    ledger.set(newKey, entry).delete(key);
  }
  const current = (key: string): string => newKeys.get(key) ?? key;
  for (const tombstone of tombstones) tombstone.mergedInto = current(tombstone.mergedInto);
  for (const debrief of [state.open, state.last]) {
    if (debrief) Object.assign(debrief, { added: debrief.added.map(current), picks: debrief.picks.map(current) });
  }
  for (const merge of state.merges)
    Object.assign(merge, { concept: current(merge.concept), into: current(merge.into) });
  return newKeys.size > 0;
}
