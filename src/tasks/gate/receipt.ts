import * as v from 'valibot';
import { plural } from '../../base/text.ts';

// A Proof is pushed as a note, so a receipt holds only counts, and paths from the top of the project.

const SHOWN = 5;

const text = v.string();
const count = v.number();
const perFile = v.array(v.object({ path: text, count }));

const VERDICTS = {
  borneOut: 'borne out',
  contradicted: 'contradicted by a failing run',
  noRun: 'backed by no run',
  editedSince: 'not checked again after an edit',
  unknown: 'not settled by the transcript',
};

const PARTS = {
  history: "Some of the agents' history could not be read, so sessions and claims may be missing.",
  tests: 'The change could not be searched in full for deleted and skipped tests.',
  guards: 'The record of guards could not be read in full.',
  audits: 'An audit of ponder could not be read, so open "must" findings may be missing.',
};

const keysOf = <Key extends string>(table: Record<Key, string>): Key[] => Object.keys(table) as Key[];

export const receiptSchema = v.object({
  /** Those that produced the branch. `count` includes the subagents. */
  sessions: v.object({ count, subagents: count, clients: v.array(text) }),
  claims: v.object({
    borneOut: count,
    contradicted: count,
    noRun: count,
    editedSince: count,
    unknown: count,
    last: v.nullable(v.picklist(keysOf(VERDICTS))),
  }),
  tests: v.object({ deleted: perFile, skipped: perFile }),
  guards: v.object({
    inForce: count,
    /** The attempts that guards stopped in these sessions. */
    blocks: count,
    /** How many cannot load. */
    broken: count,
    /** The files of the trunk's guards that the branch removes or alters. */
    changed: v.array(text),
    /** What a person let past a guard of the trunk's. `guard` is its file. */
    approved: v.array(
      v.object({ guard: text, paths: v.array(text), digest: text, time: text, relayedBy: v.nullable(text) }),
    ),
  }),
  /** Open `must` findings of ponder, in changed files. */
  findings: perFile,
  /** The parts whose counts may be too low. */
  incomplete: v.array(v.picklist(keysOf(PARTS))),
});

export type Receipt = v.InferOutput<typeof receiptSchema>;

type Quote = (text: string) => string;

const capped = (items: string[]): string =>
  `${items.slice(0, SHOWN).join(', ')}${items.length > SHOWN ? ` and ${items.length - SHOWN} more (--json has all)` : ''}`;

function filesRemark(files: Receipt['findings'], what: (total: number) => string, quote: Quote): string[] {
  if (!files.length) return [];
  const total = files.reduce((sum, file) => sum + file.count, 0);
  const names = files.map((file) => quote(file.path) + (files.length > 1 ? ` (${file.count})` : ''));
  return [`${what(total)}: ${capped(names)}.`];
}

function claimsRemark({ sessions, claims }: Receipt, quote: Quote): string[] {
  if (!sessions.count) return [];
  const who = `${plural(sessions.count, 'agent session')} (${sessions.clients.map(quote).join(', ')})`;
  const found = keysOf(VERDICTS).filter((verdict) => claims[verdict]);
  const total = found.reduce((sum, verdict) => sum + claims[verdict], 0);
  if (!total || !claims.last) return [`${who} made no claim of success.`];
  const verdicts =
    found.length === 1
      ? `, ${total > 1 ? 'each ' : ''}${VERDICTS[claims.last]}`
      : `: ${found.map((verdict) => `${claims[verdict]} ${VERDICTS[verdict]}`).join(', ')}. The last was ${VERDICTS[claims.last]}`;
  return [`${who} made ${plural(total, 'claim')} of success${verdicts}.`];
}

function guardRemarks({ inForce, blocks, broken, changed, approved }: Receipt['guards'], quote: Quote): string[] {
  const counts = [
    `${inForce} in force`,
    ...(blocks ? [`${plural(blocks, 'attempt')} blocked`] : []),
    ...(broken ? [`${broken} that cannot load`] : []),
  ];
  return [
    ...(inForce || blocks || broken ? [`Guards: ${counts.join(', ')}.`] : []),
    ...approved.map(
      ({ guard, paths, relayedBy }) =>
        `The person let this branch past the guard ${quote(guard)}${relayedBy ? ` (relayed by ${quote(relayedBy)})` : ''}${paths.length ? `: ${capped(paths.map(quote))}` : ', which cannot load'}.`,
    ),
    ...(changed.length
      ? [
          `This branch removes or alters ${plural(changed.length, 'guard')}: ${capped(changed.map(quote))}. Landing it makes that the rule.`,
        ]
      : []),
  ];
}

/** A sentence for each thing that there is to say. `quote` wraps text that came from the project. */
export const receiptRemarks = (receipt: Receipt, quote: Quote): string[] => [
  ...claimsRemark(receipt, quote),
  ...filesRemark(receipt.tests.deleted, (total) => `${plural(total, 'test')} deleted`, quote),
  ...filesRemark(receipt.tests.skipped, (total) => `${plural(total, 'test')} newly skipped`, quote),
  ...guardRemarks(receipt.guards, quote),
  ...filesRemark(
    receipt.findings,
    (total) => `${plural(total, 'open "must" finding')} of ponder in changed files`,
    quote,
  ),
  ...receipt.incomplete.map((part) => PARTS[part]),
];
