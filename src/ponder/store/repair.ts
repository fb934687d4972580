import { constants, copyFileSync, existsSync } from 'node:fs';
import { linesBytes } from '../../base/files.ts';
import { plural } from '../../base/text.ts';
import { some } from '../wording.ts';
import type { Audit } from './audit.ts';
import { acknowledge, recount } from './commit.ts';
import { writeStored } from './documents.ts';
import { LEDGER_FILE } from './ledger.ts';
import { copyDecision, uncopiedDecisions } from './passes.ts';
import type { Reconciliation } from './reconcile.ts';
import { SESSION_FILE } from './session.ts';
import { COPY_FILE, readView, VIEWS, writeView } from './views.ts';

/** A name beside `file` for what repair would otherwise destroy. */
function spareName(audit: Audit, file: string): string {
  let number = 1;
  while (existsSync(audit.file(`${file}.dropped-${number}`))) number++;
  return `${file}.dropped-${number}`;
}

function rebuildViews(audit: Audit, { ledger, divergences }: Reconciliation): string[] {
  return VIEWS.flatMap((view) => {
    const file = `${view}.json`;
    const own = divergences.filter((divergence) => divergence.file === file);
    if (!own.length) return [];
    const ids = [...new Set(own.flatMap(({ id }) => id ?? []))];
    let note = ids.length ? ` (${some(ids)} differed)` : '';
    if (existsSync(audit.file(file)) && !readView(audit, view)) {
      const spare = spareName(audit, file);
      copyFileSync(audit.file(file), audit.file(spare), constants.COPYFILE_EXCL);
      note = ` (the unreadable file is kept as ${spare})`;
    }
    writeView(audit, view, ledger.state[view].values());
    return `${file} - ${plural(ledger.state[view].size, view.slice(0, -1))} rebuilt from the ledger${note}`;
  });
}

/**
 * Does what an interrupted command did not get to, in the same order, so that it can itself be interrupted.
 * Returns a line for each thing done. Call it with the lock held, and only if nothing is unrepairable.
 */
export function repair(audit: Audit, found: Reconciliation): string[] {
  const { ledger, copies } = found;
  const rebuilt: string[] = [];
  if (ledger.torn.length) {
    const spare = spareName(audit, LEDGER_FILE);
    writeStored(audit.file(spare), linesBytes(ledger.torn));
    writeStored(audit.file(LEDGER_FILE), linesBytes(ledger.lines));
    rebuilt.push(`${LEDGER_FILE} - a half-written batch dropped, and kept as ${spare}; send the batch again`);
  }
  rebuilt.push(...rebuildViews(audit, found));
  for (const { pass, file, expected, agreed } of copies) {
    if (agreed === expected.length) continue;
    writeStored(audit.passFile(COPY_FILE, pass), linesBytes(expected));
    rebuilt.push(`${file} - ${plural(expected.length - agreed, 'record')} appended from the ledger`);
  }
  if (ledger.unfinished) {
    acknowledge(audit, ledger.state, ledger.unfinished.at);
    rebuilt.push(
      `${SESSION_FILE} - the ${ledger.unfinished.source} batch is in; the session now owes ${audit.session.phase}`,
    );
  }
  if (ledger.records.at(-1)?.source === 'resolve') recount(audit, ledger.state);
  for (const finished of uncopiedDecisions(audit)) {
    copyDecision(audit, finished);
    rebuilt.push(`verdict.json of pass ${finished.pass} - its decision copied from ${SESSION_FILE}`);
  }
  return rebuilt;
}
