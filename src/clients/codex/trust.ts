import { join, resolve } from 'node:path';
import { sha256 } from '../../base/hash.ts';
import { type Fields, fields, items, string } from '../../base/json.ts';
import { parseToml } from '../../config/config.ts';
import { findCheckout, mainCheckout } from '../../git/git.ts';
import { settingsAt } from '../settings.ts';
import { hookPrefix, type Site, type Trouble } from '../wiring.ts';
import { dialect } from './dialect.ts';

/** What Codex records when the person approves a hook: a hash of its event, handler and matcher, with the keys in order. */
function fingerprint(event: string, { matcher }: Fields, { commandWindows, ...handler }: Fields): string {
  const command = (process.platform === 'win32' && commandWindows) || handler.command;
  const whole = Object.entries({ async: false, ...handler, command }).sort(([a], [b]) => (a < b ? -1 : 1));
  return `sha256:${sha256(JSON.stringify({ event_name: event, hooks: [Object.fromEntries(whole)], matcher }))}`;
}

/** The events whose reins hook Codex would skip. An approval is kept by the hook's place in its file. */
function unapproved(site: Site, file: string, approvals: Fields): string[] {
  return Object.entries(fields(settingsAt(site, file).hooks)).flatMap(([name, groups]) => {
    const event = name.replace(/(?<!^)(?=[A-Z])/g, '_').toLowerCase();
    const skipped = items(groups).some((group, first) =>
      items(fields(group).hooks).some((handler, second) => {
        if (!string(fields(handler).command).includes(hookPrefix('codex'))) return false;
        const approval = fields(approvals[`${resolve(site.root ?? '', file)}:${event}:${first}:${second}`]);
        return (
          approval.enabled === false || approval.trusted_hash !== fingerprint(event, fields(group), fields(handler))
        );
      }),
    );
    return skipped ? name : [];
  });
}

export async function distrust(site: Site, home: string, hooksFile: string): Promise<Trouble[]> {
  const file = join(home, 'config.toml');
  const config = await parseToml(site.read(file) ?? '', file, 'bad_settings');
  const troubles: Trouble[] = [];
  const checkout = site.root ? findCheckout(site.root) : null;
  const isTrusted = (root: string): boolean => fields(fields(config.projects)[root]).trust_level === 'trusted';
  if (checkout && ![checkout.root, mainCheckout(checkout)].some(isTrusted))
    troubles.push({
      file,
      problem: 'Codex does not trust this project, so it ignores the hooks, rules and MCP server.',
      fix: 'Start codex here and choose to trust the folder.',
      silences: 'all',
    });
  const { hooks, codex_hooks } = fields(config.features);
  if ((hooks ?? codex_hooks) === false)
    troubles.push({
      file,
      problem: 'Codex runs no hooks.',
      fix: 'Remove "hooks = false" from [features].',
      silences: 'all',
    });
  const events = unapproved(site, hooksFile, fields(fields(config.hooks).state));
  const them = events.length > 1 ? 'them' : 'it';
  if (events.length)
    troubles.push({
      file: hooksFile,
      problem: `Codex skips the ${events.join(', ').replace(/, (?=\w+$)/, ' and ')} ${events.length > 1 ? 'hooks' : 'hook'} in silence until you have reviewed and trusted ${them}.`,
      fix: `Start codex and approve ${them} under /hooks.`,
      silences: events.flatMap((event) => dialect.events[event] ?? []),
    });
  return troubles;
}
