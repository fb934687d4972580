import { join, posix } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { decodeText, encodingFault } from '../../base/encoding.ts';
import { failed } from '../../base/errors.ts';
import { listFolder, MIB, readText } from '../../base/files.ts';
import { type Fields, fields, items, string, tryParse } from '../../base/json.ts';
import { redact } from '../../base/redact.ts';
import { brief } from '../../base/text.ts';
import { formatNote, parseNote } from '../../notes/format.ts';
import { NOTE_BYTES, privateFolder } from '../../notes/notes.ts';
import type { Claim } from '../../notes/precedents.ts';
import { ABSENT, type Evidence, hashOf, newProposal, type Proposal } from '../../notes/proposals.ts';
import { meaningOf } from '../../notes/staging.ts';
import { failureKey, lineThatMatters } from '../detect/errors.ts';
import { failureNote } from '../dream/claims.ts';
import type { Archive } from './archive.ts';

// Reads the store, or the export, of gotcontext-memory 0.9.0.

/** Each file's text, by its path in the store. */
type Files = Map<string, string>;

const NOTE = /^memory\/(.+\.md)$/;
const PROPOSAL = /^proposals\/(?:(accepted|rejected)\/)?[^/]+\.json$/;
const ARCHIVE_BYTES = 256 * MIB;

export function filesOfStore(root: string, folder = '', files: Files = new Map()): Files {
  for (const entry of listFolder(join(root, folder))) {
    const path = posix.join(folder, entry.name);
    if (entry.isDirectory() && /^(?:memory|proposals)(?:\/|$)/.test(path)) filesOfStore(root, path, files);
    else if (entry.isFile() && (NOTE.test(path) || PROPOSAL.test(path)))
      files.set(path, readText(join(root, path), NOTE_BYTES) ?? '');
  }
  return files;
}

export function filesOfExport(gzipped: Uint8Array, path: string): Files {
  try {
    const lines = decodeText(gunzipSync(gzipped, { maxOutputLength: ARCHIVE_BYTES }))
      .trim()
      .split('\n');
    const rows = lines.map((line) => fields(JSON.parse(line)));
    return new Map(rows.map((row) => [string(row.path), decodeText(Buffer.from(string(row.contentBase64), 'base64'))]));
  } catch {
    throw failed('bad_archive', `${path} is not a whole export of gotcontext-memory, or it unpacks to over 256 MiB.`);
  }
}

const labelled = (body: string, label: string): string | undefined =>
  new RegExp(`^\\*\\*${label}:\\*\\* *(.+)`, 'm').exec(body)?.[1];

interface Converted extends Pick<Claim, 'kind' | 'body' | 'signature'> {
  prevalence: Proposal['prevalence'];
  fields: Record<string, string>;
}

/** Its notes of patterns list sessions and quotes. Those become evidence, and the note keeps the lesson. */
function converted(text: string, quotes: string[]): Converted {
  const { fields: front, body } = parseNote(redact(text));
  const pattern = labelled(body, 'Pattern');
  const [, k = 0, n = 0] = /^(\d+)\/(\d+)/.exec(labelled(body, 'Prevalence') ?? '')?.map(Number) ?? [];
  const common = { prevalence: { k, n }, fields: front };
  if (!pattern) return { kind: 'preference', body, ...common };
  const sample = quotes[0] ?? /^- \S+ line \d+: (.+)/m.exec(body)?.[1] ?? pattern;
  // What a person added to such a note is the most valuable part of it.
  const added = body.replace(/^\*\*(?:Pattern|Prevalence|Sessions|Evidence):\*\*.*|^- \S+ line \d+: .*/gm, '').trim();
  const withAdded = (lesson: string): string => [lesson, added].filter(Boolean).join('\n\n');
  if (/correction/i.test(front.title ?? ''))
    return {
      kind: 'preference',
      body: withAdded(brief(sample.replace(/^(?:no|wrong|actually)[,.!:] */i, ''), 400)),
      ...common,
    };
  const output = sample.replace(/^exit code \S+\s*/i, '');
  const error = lineThatMatters(output, 'other') ?? brief(output, 200);
  const key = failureKey('', error);
  const signature = key ? { key, commands: [], remedied: false } : undefined;
  return { kind: 'failure', body: withAdded(failureNote('', error)), signature, ...common };
}

const timeOf = (text: unknown, otherwise: number): number => Date.parse(string(text)) || otherwise;

class Conversion {
  readonly archive: Archive = { notes: [], proposals: [] };
  readonly skipped: string[] = [];
  readonly #project: string | null;
  readonly #now: number;

  constructor(files: Files, project: string | null, now: number) {
    this.#project = project;
    this.#now = now;
    const accepted = this.#proposals(files);
    for (const [path, text] of [...files].filter(([name]) => NOTE.test(name)).sort()) {
      const fault = encodingFault(text) ?? (text.length > NOTE_BYTES ? 'it is over 1 MiB' : parseNote(text).fault);
      if (fault) this.skipped.push(`${path}: ${fault.replace(/\.$/, '')}`);
      else this.#note(path, text, accepted.get(path) ?? {});
    }
  }

  /** Takes in those that wait or were rejected, and returns the accepted ones by their notes. */
  #proposals(files: Files): Map<string, Fields> {
    const accepted = new Map<string, Fields>();
    for (const [path, text] of [...files].filter(([name]) => PROPOSAL.test(name)).sort()) {
      const stored = fields(tryParse(text));
      const folder = PROPOSAL.exec(path)?.[1];
      if (!NOTE.test(string(stored.targetPath)) || typeof stored.body !== 'string')
        this.skipped.push(`${path} is not a proposal`);
      else if (folder === 'accepted') accepted.set(string(stored.targetPath), stored);
      else if (stored.action !== 'create' && (!folder || /expire|delete/.test(string(stored.action))))
        this.skipped.push(`${path} proposes to ${brief(string(stored.action), 20)} a note, which is not carried over`);
      else this.#proposal(stored, folder === 'rejected');
    }
    return accepted;
  }

  #draft(path: string, text: string, stored: Fields): { proposal: Proposal; note: Converted } {
    const time = timeOf(stored.createdAt, timeOf(parseNote(text).fields.createdAt, this.#now));
    const evidence = items(stored.evidence)
      .map(fields)
      .map(
        ({ transcriptId, quote }): Evidence => ({
          session: brief(redact(string(transcriptId)), 100),
          project: this.#project ?? 'unknown',
          file: '',
          line: 0,
          time,
          quote: redact(string(quote)).slice(0, 500),
        }),
      );
    const note = converted(
      text,
      evidence.map(({ quote }) => quote),
    );
    const { kind, body, signature, prevalence } = note;
    const name = redact(path.slice('memory/'.length))
      .replace(/[^\p{L}\p{N}._-]+|^\./gu, '-')
      .slice(-80)
      .replace(/^\./, '-');
    const about = { targetPath: `${privateFolder(this.#project)}/${name}`, project: this.#project, root: null };
    const claim = { kind, body, signature, meaning: meaningOf(note), prevalence, evidence };
    return {
      note,
      proposal: newProposal({ action: 'create', baseHash: ABSENT, source: 'import', ...about, ...claim }, time),
    };
  }

  #proposal(stored: Fields, rejected: boolean): void {
    const { proposal } = this.#draft(string(stored.targetPath), string(stored.body), stored);
    const reason = stored.reason === 'rejected' ? '' : brief(redact(string(stored.reason)), 1000);
    const decision = { at: proposal.createdAt, relayedBy: null, reason: reason || undefined };
    this.archive.proposals.push(rejected ? { ...proposal, status: 'rejected', decision } : proposal);
  }

  #note(path: string, original: string, stored: Fields): void {
    const { proposal, note } = this.#draft(path, original, stored);
    const { targetPath: target, project, kind, body, createdAt: at, prevalence } = proposal;
    // No time of ours goes into the text, so that a second import finds it unchanged.
    const text = formatNote({ kind, created: note.fields.createdAt, expires: note.fields.expires }, body);
    this.archive.notes.push({ target, text });
    const written = { target, root: null, project, hash: hashOf(text), revision: null };
    const baseline = kind === 'failure' ? [{ client: null, model: null, ...prevalence }] : undefined;
    this.archive.proposals.push({
      ...proposal,
      status: 'accepted',
      decision: { at, relayedBy: null, note: written, baseline },
    });
  }
}

/** `skipped` says what could not be carried over, and why. */
export function fromGotcontext(
  files: Files,
  project: string | null,
  now: number,
): { archive: Archive; skipped: string[] } {
  return new Conversion(files, project, now);
}
