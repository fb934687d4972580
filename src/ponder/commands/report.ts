import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Context } from '../../base/context.ts';
import { failed, ReinsError } from '../../base/errors.ts';
import { oneLine } from '../../base/text.ts';
import { realPath } from '../../git/git.ts';
import { isWithin } from '../../git/project.ts';
import { fileOf } from '../evidence/citation.ts';
import { commandFor, finished, reply } from '../next.ts';
import { reportMarkdown } from '../report/markdown.ts';
import { buildReport, type Report } from '../report/model.ts';
import { reportPage } from '../report/page/page.ts';
import { reportSarif } from '../report/sarif.ts';
import type { Audit } from '../store/audit.ts';
import { findAudit, type Target } from '../store/catalogue.ts';
import { RUBRIC_FILE } from '../store/create.ts';
import { writeStored } from '../store/documents.ts';
import type { ReportFormat } from '../vocabulary.ts';

const FORMATS: Record<ReportFormat, { file: string; write(report: Report): string }> = {
  markdown: { file: 'report.md', write: reportMarkdown },
  html: { file: 'report.html', write: reportPage },
  sarif: { file: 'report.sarif', write: reportSarif },
};

function impliedBy(out = ''): ReportFormat {
  if (/\.sarif(?:\.json)?$/i.test(out)) return 'sarif';
  return /\.html?$/i.test(out) ? 'html' : 'markdown';
}

function destination(audit: Audit, out: string, cwd: string): string {
  const path = realPath(resolve(realPath(cwd), out));
  if (!existsSync(path)) return path;
  if (!statSync(path).isFile()) throw failed('bad_output', `--out must name a file, and ${oneLine(out)} is not one.`);
  if (isWithin(path, realPath(audit.folder)) && (/\.jsonl?$/.test(path) || path.endsWith(RUBRIC_FILE)))
    throw failed('bad_output', `--out would overwrite ${oneLine(out)}, which is part of the audit.`);
  return path;
}

function isAudited(path: string, { project, units, groups }: Report): boolean {
  if (!existsSync(path)) return false;
  const cited = groups.flatMap(({ findings }) => findings.flatMap(({ evidence }) => evidence));
  const files = new Set([...units.flatMap((unit) => unit.path ?? []), ...cited].map(fileOf));
  return [...files].some((file) => realPath(resolve(project, file)) === path);
}

/** Files that disagree may only be halfway through another command, so the lock is waited for before that is believed. */
async function steadyReport(audit: Audit): Promise<Report> {
  try {
    return buildReport(audit);
  } catch (error) {
    if (!(error instanceof ReinsError)) throw error;
    return audit.locked(() => buildReport(audit));
  }
}

export async function writeReport(audit: Audit, format: ReportFormat, out: string | undefined, context: Context) {
  const path = out === undefined ? audit.file(FORMATS[format].file) : destination(audit, out, context.cwd);
  const report = await steadyReport(audit);
  if (out !== undefined && isAudited(path, report))
    throw failed('bad_output', `--out would overwrite ${oneLine(out)}, which is under audit.`);
  writeStored(path, FORMATS[format].write(report), { derived: true });
  const result = reply(audit, context, { format, path });
  const { status } = audit.session;
  if (status === 'converged' || status === 'stopped') {
    const command = commandFor(audit, 'apply --dry-run', context);
    result.next = { phase: 'done', command, note: 'a work plan, if one is wanted' };
  } else if (status !== 'open') result.next = finished(status);
  return result;
}

export const run = (input: Target & { format?: ReportFormat; out?: string }, context: Context) =>
  writeReport(findAudit(input, context), input.format ?? impliedBy(input.out), input.out, context);

export const render = ({ path }: Awaited<ReturnType<typeof run>>): string => `Wrote ${oneLine(path)}`;
