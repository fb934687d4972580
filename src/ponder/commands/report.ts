import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import { realPath } from '../../base/git.ts';
import { isWithin } from '../../base/project.ts';
import { oneLine } from '../../base/text.ts';
import { commandFor, finished, reply } from '../next.ts';
import { reportMarkdown } from '../report/markdown.ts';
import { buildReport } from '../report/model.ts';
import type { Audit } from '../store/audit.ts';
import { findAudit, type Target } from '../store/catalogue.ts';
import { RUBRIC_FILE } from '../store/create.ts';
import { writeStored } from '../store/documents.ts';

function destination(audit: Audit, out: string | undefined, cwd: string): string {
  if (out === undefined) return audit.file('report.md');
  const path = realPath(resolve(realPath(cwd), out));
  if (!existsSync(path)) return path;
  if (!statSync(path).isFile()) throw failed('bad_output', `--out must name a file, and ${oneLine(out)} is not one.`);
  if (isWithin(path, realPath(audit.folder)) && (/\.jsonl?$/.test(path) || path.endsWith(RUBRIC_FILE)))
    throw failed('bad_output', `--out would overwrite ${oneLine(out)}, which is part of the audit.`);
  return path;
}

export function run(input: Target & { out?: string }, context: Context) {
  const audit = findAudit(input, context);
  const path = destination(audit, input.out, context.cwd);
  return audit.locked(() => {
    writeStored(path, reportMarkdown(buildReport(audit)));
    const result = reply(audit, context, { path });
    const { status } = audit.session;
    if (status === 'converged' || status === 'stopped')
      result.next = {
        phase: 'done',
        command: commandFor(audit, 'apply --dry-run', context),
        note: 'a work plan, if one is wanted',
      };
    else if (status !== 'open') result.next = finished(status);
    return result;
  });
}

export const render = ({ path }: Awaited<ReturnType<typeof run>>): string => `Wrote ${oneLine(path)}`;
