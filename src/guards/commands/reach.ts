import type { Context } from '../../base/context.ts';
import { matcher } from '../../base/patterns.ts';
import type { Project } from '../../git/project.ts';
import type { Rule } from '../../rules/rule.ts';
import { Machine } from '../machine.ts';

/** Where a rule's paths cover less than their author is likely to think. */
export function reachWarnings(rule: Rule, project: Project, context: Context): string[] {
  const globs = [...('glob' in rule ? [rule.glob] : []), ...(('paths' in rule && rule.paths) || [])];
  const { root } = project;
  if (!root || !globs.length) return [];
  const files = new Machine(context).siteOf(project).disk?.filesIn(root) ?? [];
  const names = files.map((file) => file.slice(root.length + 1));
  return globs.flatMap((glob) => {
    const covers = matcher([glob]);
    const anywhere = `**/${glob.replace(/^\.?\//, '').replace(/\/$/, '/**')}`;
    const coversAnywhere = matcher([anywhere]);
    const missed = names.find((name) => coversAnywhere(name) && !covers(name));
    if (missed) return `${glob} starts at the top of the project, so it leaves out ${missed}. ${anywhere} covers that.`;
    return names.some((name) => covers(name))
      ? []
      : `${glob} matches no file yet. Paths start at the top of the project.`;
  });
}
