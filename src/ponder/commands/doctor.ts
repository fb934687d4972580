import { accessSync, constants, existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../../base/context.ts';
import { isSystemError, messageOf, ReinsError } from '../../base/errors.ts';
import type { Style } from '../../base/operation.ts';
import { openDatabase } from '../../base/sqlite.ts';
import { plural } from '../../base/text.ts';
import { commandFor, stepFromHere } from '../next.ts';
import { Bridge, ocaLine, ocaWarnings } from '../oca/bridge.ts';
import type { Audit } from '../store/audit.ts';
import { Catalogue, homeStore, type Target } from '../store/catalogue.ts';
import { diagnose } from '../store/reconcile.ts';
import { isFolder, rootWarnings } from '../store/root.ts';
import { PROTOCOL, STORE } from '../vocabulary.ts';
import { originLine, paragraphs, section, sheet } from '../wording.ts';

/** Why `check` fails, or null. */
function faultOf(check: () => unknown): string | null {
  try {
    check();
    return null;
  } catch (error) {
    if (error instanceof ReinsError || isSystemError(error)) return messageOf(error);
    throw error;
  }
}

function canKeepAudits(project: string): boolean {
  const folder = existsSync(join(project, STORE)) ? join(project, STORE) : project;
  return isFolder(folder) && !faultOf(() => accessSync(folder, constants.W_OK));
}

function examine(audit: Audit, context: Context) {
  const { slug, project, session } = audit;
  let divergences = 0;
  const fault = faultOf(() => {
    divergences = diagnose(audit).problems.length;
  });
  const reconciles = !fault && !divergences;
  const cause = fault ?? `${plural(divergences, 'divergence')}.`;
  const problems = [
    ...(reconciles
      ? []
      : [`${slug} does not reconcile with its ledger: ${cause} Run: ${commandFor(audit, 'verify', context)}`]),
    ...rootWarnings({ project, projectFrom: session.projectFrom }).map((warning) => `${slug}: ${warning}`),
  ];
  return { slug, status: session.status, reconciles, problems };
}

export async function run(input: Target, context: Context) {
  const catalogue = new Catalogue(context, input.project);
  const { root } = catalogue;
  const { audits, unreadable } = catalogue.all();
  const sessions = audits.map((audit) => examine(audit, context));
  const bridge = new Bridge(context);
  const oca = await bridge.probe();
  const lockFault = faultOf(() => openDatabase(':memory:').close());
  return {
    session: null,
    version: PROTOCOL,
    node: process.versions.node,
    ...root,
    store: canKeepAudits(root.project) ? join(root.project, STORE) : homeStore(context),
    oca,
    sessions,
    problems: [
      ...bridge.settings.warnings,
      ...ocaWarnings(oca),
      ...(lockFault ? [`Audits cannot be locked. ${lockFault}`] : []),
      ...rootWarnings(root),
      ...unreadable.map(({ problem }) => problem),
      ...sessions.flatMap(({ problems }) => problems),
    ],
    warnings: [],
    next: stepFromHere(input, context),
  };
}

export function render(
  { node, project, projectFrom, store, oca, sessions, problems }: Awaited<ReturnType<typeof run>>,
  style: Style,
): string {
  const rows = [
    ['node', node],
    ['project', `${project} (${originLine(projectFrom)})`],
    ['store', store],
    ['psql', 'not needed: the PostgreSQL driver is built in'],
    ['oca', oca.mode === 'off' ? `off - ${oca.dsn}` : ocaLine(oca)],
    ['sessions', `${sessions.length} found, ${sessions.filter(({ reconciles }) => reconciles).length} reconciled`],
  ] as const;
  return paragraphs(sheet('ponder doctor', rows, style), section('Problems', problems, 100) || 'Nothing is wrong.');
}
