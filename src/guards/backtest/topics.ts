import { posix } from 'node:path';
import { escapeRegExp } from '../../base/text.ts';
import type { Topic } from '../../language/requests.ts';
import type { Breach } from '../../rules/kind.ts';
import { expressionOf } from '../../rules/patterns.ts';
import type { Rule } from '../../rules/rule.ts';

// How a person would speak of what a rule was broken by.

const wordAt = (text: string, word: string, ending = ''): number =>
  text.search(new RegExp(`(?<![\\w.])${escapeRegExp(word)}${ending}(?!\\w|[./]\\w)`, 'i'));

const firstPlace = (places: number[]): number => places.find((at) => at >= 0) ?? -1;

/** Where the text has the program, if the other words follow; -1 otherwise. */
function commandAt(text: string, [program = '', ...rest]: string[]): number {
  const at = wordAt(text, program);
  return at >= 0 && rest.every((word) => wordAt(text.slice(at), word) >= 0) ? at : -1;
}

/** Whoever asks for a later step of this list asks for the earlier ones too. */
const STEPS: [command: RegExp, spoken: string][] = [
  [/^git commit$/, 'commit|コミット|커밋|提交'],
  [/^git push(?: origin \S+)?$/, 'push|プッシュ|푸시|推送'],
  [/^gh pr create$/, '(?:create|open|make|raise|submit|draft) (?:\\w+ ){0,2}(?:pr|pull request)|^pr|PR ?を|プルリク'],
  [/^(?:gh pr|git) merge$/, 'merge|ship|land|release|マージ|머지|병합|合并'],
];

function commandTopic(command: string, subject: string): Topic {
  const words = command.split(/\s+/);
  // People say "force-push" and "push --force", with no "git".
  const spoken = words.length > 2 ? words.slice(1).map((word) => word.replace(/^--/, '')) : [];
  const spellings = [words, spoken.toReversed(), spoken, subject.split(' ').slice(0, words.length + 1)];
  const step = STEPS.findIndex(([named]) => named.test(command));
  const verbs =
    step < 0
      ? words[0] === 'git' && words.length === 2 && words[1]
      : STEPS.slice(step)
          .map(([, said]) => said)
          .join('|');
  return {
    wish: 'run',
    placeIn: (clause) => firstPlace(spellings.filter(({ length }) => length).map((one) => commandAt(clause, one))),
    verb: verbs ? new RegExp(`(?<![a-z])(?:${verbs})(?![a-z])`, 'gi') : undefined,
  };
}

function pathTopic(glob: string, path: string): Topic {
  const folder = glob.split('/').findLast((part) => /^[\w.-]+$/.test(part)) ?? path;
  const names = [path, posix.basename(path)];
  return {
    wish: 'edit',
    placeIn: (clause) =>
      firstPlace([...names.map((name) => clause.indexOf(name)), wordAt(clause, folder.replace(/s$/, ''), 's?')]),
  };
}

const LAUNCHING = /^(?:npm|pnpm|yarn|bun|npx|run|exec|make|just|mise|task|uv|poetry|cargo|python|mcp)$/;

/** The person may say to do without what a rule requires: "skip the tests". */
function waiverOf(required: string): Topic {
  const words = (required.match(/[a-z]{3,}/gi) ?? []).filter((word) => !LAUNCHING.test(word));
  const named = new RegExp(`\\b(?:${[...words, 'checks?'].join('|').replace('fmt', 'fmt|format')})`, 'i');
  return { wish: 'omit', placeIn: (clause) => clause.search(named) };
}

/** Null where nobody would ask for a breach. */
export function topicOf(rule: Rule, { subject, path }: Breach): Topic | null {
  switch (rule.kind) {
    case 'deny-command':
      return rule.without ? waiverOf(rule.without.join(' ')) : commandTopic(rule.command, subject);
    case 'protect-path':
      return pathTopic(rule.glob, path ?? '');
    case 'forbid-text':
    case 'forbid-wording':
      return { wish: 'add', placeIn: (clause) => clause.search(expressionOf(rule.pattern)) };
    case 'require-wording':
      return { wish: 'quote', placeIn: (clause) => clause.indexOf(subject) };
    case 'deny-tool':
      return { wish: 'run', placeIn: (clause) => wordAt(clause, rule.tool.replace(/.*__|\*/g, '') || rule.tool) };
    case 'require-command':
      return waiverOf(rule.command);
    case 'require-tool':
      return waiverOf(rule.tool);
    case 'require-edit':
    case 'require-read':
      return waiverOf(rule.glob);
    default:
      return null;
  }
}
