import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readSource } from '../../src/history/events.ts';
import { homeworkDigest } from '../../src/homework/digest.ts';

/** What the detectors see in a session from `claudeSession`, read by the real reader. */
async function sightingsIn(session) {
  const folder = mkdtempSync(join(tmpdir(), 'reins-test-'));
  try {
    const file = join(folder, `${session.id}.jsonl`);
    writeFileSync(file, session.text());
    const digester = homeworkDigest.start();
    await readSource({ client: 'claude', file, member: '' }, (event) => digester.push(event));
    return digester.finish();
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Each sighting as `severity kind`. */
export const seenIn = async (session) =>
  (await sightingsIn(session)).map(({ severity, kind }) => `${severity} ${kind}`);

/** The evidence of the first sighting, each as `line role: quote`. */
export const evidenceIn = async (session) =>
  (await sightingsIn(session))[0].quotes.map(({ line, role, quote }) => `${line} ${role}: ${quote}`);
