import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inspect } from 'node:util';
import type { Context } from '../base/context.ts';
import { EXIT, messageOf, ReinsError } from '../base/errors.ts';
import { listFolder, writeAtomic } from '../base/files.ts';
import { dataHome, tempFolder } from '../base/locations.ts';
import { version } from '../base/package.ts';
import { redact } from '../base/redact.ts';
import { brief } from '../base/text.ts';
import { STATE } from '../config/ownership.ts';
import { findCheckout } from '../git/git.ts';

const REPORTS_KEPT = 20;
const REPORT = /^reins-crash-.*\.txt$/;

function save(path: string, report: string): string {
  const folder = dirname(path);
  writeAtomic(path, report);
  const reports = listFolder(folder).flatMap((entry) => (REPORT.test(entry.name) ? entry.name : []));
  for (const old of reports.sort().slice(0, -REPORTS_KEPT)) rmSync(join(folder, old), { force: true });
  return path;
}

/** Saves a report of a fault in reins itself, in the first place that will take it. */
export function recordCrash(error: unknown, args: string[], context: Context): ReinsError {
  const time = new Date(context.now()).toISOString();
  const command = args.slice(0, 2).filter((arg) => /^[a-z]+$/.test(arg));
  const platform = `${process.platform} ${process.arch}, Node ${process.versions.node}`;
  const report = redact(
    `reins ${version()}\nTime: ${time}\nCommand: ${command.join(' ')}\nPlatform: ${platform}\n\n${inspect(error)}\n`,
  );
  const name = `reins-crash-${time.replaceAll(':', '')}-${process.pid}`;
  const checkout = findCheckout(context.cwd);

  let saved = 'No report could be saved.';
  for (const path of [
    ...(checkout ? [join(checkout.commonDir, STATE.crash, `${name}.txt`)] : []),
    join(dataHome(context), 'crash', `${name}.txt`),
    // The sweep of temporary files removes this one after a day.
    join(tempFolder(context), `${name}.log`),
  ]) {
    try {
      saved = `A report is in ${save(path, report)}. It stays on this machine, and may name local paths.`;
      break;
    } catch {
      // Try the next place.
    }
  }
  return new ReinsError(
    'internal_error',
    EXIT.crash,
    `reins crashed, which is a bug: ${brief(redact(messageOf(error)), 200)}\n${saved}`,
  );
}
