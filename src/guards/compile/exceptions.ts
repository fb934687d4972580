import { itemsOf } from '../../language/sentences.ts';
import { type Check, checking, forEvery, type Setting } from './check.ts';
import { runCommand } from './commands.ts';
import { globsOf } from './places.ts';

/** A clause cut at its exception: "never edit `db/`" and "`db/seeds.rb`". */
export const exceptionIn = (words: string): (string | undefined)[] =>
  /^(.+?),? (?:except|other than|apart from)(?: for| in| under| inside)? (.+)$/i.exec(words)?.slice(1) ?? [];

/** The checks with this exception. None if it is not a path or a command that they can hold. */
export const withException = (checks: Check[], words: string, setting: Setting): Check[] =>
  forEvery(checks, ({ rule, allows }) => {
    if (rule.kind === 'protect-path' || rule.kind === 'forbid-text') {
      const globs = globsOf(words, setting);
      return globs ? [checking({ ...rule, except: [...(rule.except ?? []), ...globs] }, allows)] : [];
    }
    const commands = itemsOf(words).map((item) => runCommand(item, setting));
    if (rule.kind !== 'deny-command' || !commands.every((command) => command !== null)) return [];
    return [checking({ ...rule, except: [...(rule.except ?? []), ...commands] }, allows)];
  });
