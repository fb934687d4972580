import { itemsOf, unmask } from '../../language/sentences.ts';
import type { DenyCommand } from '../../rules/kinds/deny-command.ts';

// What people call the uses of Git and GitHub, in words that name no command.

const TRUNK = '(?:the )?(?:main|master|develop|dev|trunk|production|staging)';
const ON_BRANCH = new RegExp(
  `^(.+?) (?:directly |straight )?(?:to|on|onto|into) (${TRUNK}(?:(?:, |,? or |,? and | ?/ ?)${TRUNK})*)(?: branch(?:es)?)?$`,
  'i',
);
const OF_WORK =
  / (?:(?:any |your |the )?(?:changes|code|work|anything|commits?)|automatically|on your own|to (?:the )?(?:remote|origin|github))(?= |$)/gi;
const PULL_REQUEST = '(?:an? |the |your own |any )?(?:prs?|pull requests?)';

/** `whole`: it is the very thing that agents are there to do, so a rule against it means "not unasked". */
const DEEDS: { said: RegExp; commands: string[]; whole?: true }[] = [
  {
    said: /^(?:git )?force[- ]?push(?:es|ing)?$|^push(?:ing)? (?:with )?(?:--force|-f)$/i,
    commands: ['git push --force'],
  },
  {
    said: /^--no-verify(?: flag)?(?: to (?:skip|bypass) [\w -]*(?:hooks|checks))?$|^(?:skip|bypass|disabl)(?:e|ping|ing)? (?:the |any )?(?:pre-commit|commit|git)(?: or pre-push)? (?:hooks?|checks)$|^(?:skip|bypass)(?:ping|ing)? hooks$/i,
    commands: ['git commit --no-verify', 'git push --no-verify'],
  },
  {
    said: /^commit(?:ting)? with --no-verify$|^--no-verify (?:when|on|with|for) commit(?:s|ting)$/i,
    commands: ['git commit --no-verify'],
  },
  {
    said: /^push(?:ing)? with --no-verify$|^--no-verify (?:when|on|with|for) push(?:es|ing)$/i,
    commands: ['git push --no-verify'],
  },
  { said: /^hard[- ]resets?$|^reset --hard$/i, commands: ['git reset --hard'] },
  { said: /^amend(?:ing)?(?: a commit)?$|^--amend$/i, commands: ['git commit --amend'] },
  { said: new RegExp(`^merg(?:e|ing) ${PULL_REQUEST}$`, 'i'), commands: ['gh pr merge'] },
  {
    said: /^(?:git )?commit(?:s|ting)?$|^(?:creat|mak)(?:e|ing)(?: an?| git)?(?: commit)?$/i,
    commands: ['git commit'],
    whole: true,
  },
  { said: /^(?:git )?push(?:es|ing)?$/i, commands: ['git push'], whole: true },
  {
    said: new RegExp(`^(?:creat(?:e|ing)|open(?:ing)?|submit(?:ting)?) ${PULL_REQUEST}$`, 'i'),
    commands: ['gh pr create'],
    whole: true,
  },
];

export interface Deed {
  rule: DenyCommand;
  whole: boolean;
}

function onBranches(words: string, deed: (typeof DEEDS)[number] | undefined, branches: string[]): DenyCommand[] {
  const [command = ''] = deed?.commands ?? [];
  // A pull request does not say on the command line which branch it goes into, and it is nearly always the trunk.
  if (/^merg(?:e|es|ing)$/i.test(words) || command === 'gh pr merge')
    return [{ kind: 'deny-command', command: 'gh pr merge' }];
  if (command === 'git commit') return [{ kind: 'deny-command', command, onBranch: branches }];
  if (!command.startsWith('git push')) return [];
  return branches.map((branch) => ({ kind: 'deny-command', command: `${command} origin ${branch}` }));
}

/** The rules against words such as "commit or push to main". None unless all of them are understood. */
export function deedsIn(masked: string): Deed[] {
  const words = unmask(masked).replaceAll('`', '');
  const [, list = words, trunks] = ON_BRANCH.exec(words) ?? [];
  const branches = trunks?.toLowerCase().match(/main|master|develop|dev|trunk|production|staging/g) ?? undefined;
  const all = itemsOf(list.replace(/(?<=[a-z])\/(?=[a-z])/g, ', ')).map((item): Deed[] => {
    const said = item
      .replace(/^(?:do )?an? /, '')
      .replace(/^direct /i, '')
      .replace(/(?<=hooks|checks) (?:with|using|via) --no-verify$/i, '')
      .replace(OF_WORK, '');
    const deed = DEEDS.find((one) => one.said.test(said));
    if (branches) return onBranches(said, deed, branches).map((rule) => ({ rule, whole: false }));
    return (deed?.commands ?? []).map((command) => ({
      rule: { kind: 'deny-command', command },
      whole: deed?.whole === true,
    }));
  });
  return all.every(({ length }) => length) ? all.flat() : [];
}
