import type { Attempt, ProjectChange } from '../attempt.ts';
import { baseOf } from '../globs.ts';
import { listed, type RuleKind } from '../kind.ts';
import { isAuthored } from '../order.ts';

export interface ProtectPath {
  kind: 'protect-path';
  glob: string;
  except?: string[];
  /** Only files that are committed, so that a new one can be written and corrected. */
  existingOnly?: boolean;
  /** Only against creating a file. */
  newOnly?: boolean;
  /** Only against the agent's own writing. The files may be deleted, restored, and made again by a program. */
  editsOnly?: boolean;
}

function isProtected(rule: ProtectPath, name: string, attempt: Attempt): boolean {
  if (!attempt.covers([rule.glob], name) || attempt.covers(rule.except, name)) return false;
  return !rule.existingOnly || attempt.site.isCommitted(name, attempt.time);
}

/** Whether a protected file would go with this folder. */
function holdsOne(rule: ProtectPath, folder: string, name: string, attempt: Attempt): boolean {
  const base = baseOf(rule.glob);
  const inside = name === '.' ? '' : `${name}/`;
  if (base && `${base}/`.startsWith(inside)) return true;
  if (base && !inside.startsWith(`${base}/`)) return false;
  const { disk } = attempt.site;
  const skipped = folder.replace(/\/$/, '').length + 1;
  const files = disk?.isFolder(folder) ? disk.filesIn(folder) : [];
  return files.some((file) => isProtected(rule, inside + file.slice(skipped), attempt));
}

export function isCreation({ change, names }: ProjectChange, attempt: Attempt): boolean {
  if (change.kind !== 'edit') return false;
  return !(change.existed ?? names.some((name) => attempt.site.isCommitted(name, attempt.time)));
}

function touchedBy(rule: ProtectPath, changed: ProjectChange, attempt: Attempt): string | undefined {
  const { change, names } = changed;
  if (rule.editsOnly && (change.kind !== 'edit' || !isAuthored(changed))) return undefined;
  const isExceptedFolder = (name: string): boolean =>
    attempt.covers(
      rule.except?.filter((glob) => baseOf(glob) === name),
      `${name}/x`,
    );
  if (names.some(isExceptedFolder)) return undefined;
  const named = names.find((name) => name !== '.' && isProtected(rule, name, attempt));
  if (rule.newOnly) return named && isCreation(changed, attempt) ? named : undefined;
  if (named || change.kind === 'edit') return named;
  return names.find((name) => holdsOne(rule, change.path, name, attempt));
}

export const protectPath: RuleKind<ProtectPath> = {
  name: 'protect-path',
  fields: {
    glob: { type: 'glob', required: true, original: true },
    except: { type: 'glob', list: true },
    existingOnly: { type: 'flag' },
    newOnly: { type: 'flag' },
    editsOnly: { type: 'flag' },
  },
  describe({ glob, except, existingOnly, newOnly, editsOnly }) {
    const what = newOnly
      ? 'forbid new files in'
      : `${editsOnly ? 'forbid editing' : 'protect'}${existingOnly ? ' the existing files in' : ''}`;
    return `${what} ${glob}${editsOnly ? ' by hand' : ''}${listed(', except', except)}`;
  },
  fault: ({ existingOnly, newOnly }) =>
    existingOnly && newOnly ? 'it is only for existing files and only for new ones' : undefined,
  evaluate(rule, attempt) {
    const paths = attempt.changes.flatMap((changed) => touchedBy(rule, changed, attempt) ?? []);
    return [...new Set(paths)].map((path) => ({ subject: path, path, effect: `It would change ${path}` }));
  },
};
