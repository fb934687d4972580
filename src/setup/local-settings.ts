import { join } from 'node:path';
import { ReinsError } from '../base/errors.ts';
import { CLIENT_NAMES } from '../clients/names.ts';
import type { Artifact, JsonArtifact, JsonEntry } from '../clients/wiring.ts';
import { STATE } from '../config/ownership.ts';
import { linkedGitDir } from '../git/git.ts';
import { planJson, recovered } from './artifacts.ts';
import type { Draft } from './draft.ts';
import type { Installation } from './installation.ts';
import { possibleArtifacts } from './inventory.ts';
import { historyBytes, readHistory } from './receipt.ts';

// A settings file of one machine that repeats the shared entries. What was added to it differs from clone to clone, so
// its record is in Git's directory and not in the receipt.

const isRepeating = (artifact: Artifact): artifact is JsonArtifact =>
  artifact.kind === 'json' && Boolean(artifact.repeats);

/** A hook that the person has reworded in the shared file would run beside its repeat. */
function unchangedIn(draft: Draft, { entries, repeats = '' }: JsonArtifact): JsonEntry[] {
  const shared = draft.text(repeats) ?? '';
  return entries.filter(({ value }) => shared.includes(/"reins hook [^"]*"/.exec(JSON.stringify(value))?.[0] ?? ''));
}

export function planLocalSettings({ draft, scope, wirings, site }: Installation, wanted: Artifact[]): void {
  const possible = CLIENT_NAMES.flatMap((agent) => possibleArtifacts(wirings, agent, site)).find(isRepeating);
  if (!possible || !scope.checkout) return;
  const { path, repeats = '' } = possible;
  if (!draft.reaches(path) || draft.locate(path) === draft.locate(repeats)) return;
  const gitDir = linkedGitDir(scope.checkout.root) ?? scope.checkout.commonDir;
  const record = join(gitDir, STATE.localSettings);
  const entries = wanted.filter(isRepeating).flatMap((artifact) => unchangedIn(draft, artifact));
  try {
    const hasHooks = draft.text(path)?.includes('reins hook');
    const earlier = readHistory(record) ?? (hasHooks ? recovered(draft, possible, possible.entries) : undefined);
    const history = planJson(draft, { ...possible, entries }, earlier, possible.entries);
    // Git's directory may be read-only, so the record is written only along with the file.
    if (!draft.changes.some((change) => change.path === path)) return;
    const why = { what: 'its record', group: path, incidental: true, outside: gitDir };
    draft.writeOutside(record, history && historyBytes(history), why);
  } catch (error) {
    // One person's file must not stop what the team shares.
    if (!(error instanceof ReinsError)) throw error;
    draft.warn(`${error.message} reins leaves it alone, so a session in a subfolder may have no hooks.`);
  }
}
