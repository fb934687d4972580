import { fingerprint } from '../base/hash.ts';
import type { Attempt, Deed } from './attempt.ts';
import { inPlainWords } from './globs.ts';
import type { Breach, Field, RuleKind } from './kind.ts';
import { type DenyCommand, denyCommand } from './kinds/deny-command.ts';
import { type DenyTool, denyTool } from './kinds/deny-tool.ts';
import { type ForbidText, forbidText } from './kinds/forbid-text.ts';
import { type ProtectPath, protectPath } from './kinds/protect-path.ts';
import { type RequireCommand, requireCommand } from './kinds/require-command.ts';
import { type RequireEdit, requireEdit } from './kinds/require-edit.ts';
import { type RequireRead, requireRead } from './kinds/require-read.ts';
import { type RequireText, requireText } from './kinds/require-text.ts';
import { type RequireTool, requireTool } from './kinds/require-tool.ts';
import { type VerifyClaims, verifyClaims } from './kinds/verify-claims.ts';
import { type ForbidWording, forbidWording, type RequireWording, requireWording } from './kinds/wording.ts';

/** Strictest first. */
export const RESPONSES = ['deny', 'ask', 'warn'] as const;
export type Response = (typeof RESPONSES)[number];

type Check =
  | DenyCommand
  | ProtectPath
  | ForbidText
  | VerifyClaims
  | RequireCommand
  | RequireEdit
  | RequireRead
  | RequireTool
  | RequireText
  | RequireWording
  | ForbidWording
  | DenyTool;

/** What a guard checks, and what it does about a breach: with no `action`, it denies. It is data, and runs no code. */
export type Rule = Check & { action?: Exclude<Response, 'deny'> };
export type KindName = Rule['kind'];

const KINDS: { [Name in KindName]: RuleKind<Check & { kind: Name }> } = {
  'deny-command': denyCommand,
  'protect-path': protectPath,
  'forbid-text': forbidText,
  'verify-claims': verifyClaims,
  'require-command': requireCommand,
  'require-edit': requireEdit,
  'require-read': requireRead,
  'require-tool': requireTool,
  'require-text': requireText,
  'require-wording': requireWording,
  'forbid-wording': forbidWording,
  'deny-tool': denyTool,
};

export const KIND_NAMES = Object.keys(KINDS) as KindName[];

export const kindOf = ({ kind }: Pick<Rule, 'kind'>): RuleKind<Check> => KINDS[kind] as RuleKind<Check>;

const ACTION: Field = { type: 'text', choices: RESPONSES };

type Fields = readonly [key: string, field: Field][];

const FIELDS = new Map<KindName, Fields>(
  KIND_NAMES.map((kind) => [kind, [...Object.entries<Field>(KINDS[kind].fields), ['action', ACTION]]]),
);

export const fieldsOf = (kind: KindName): Fields => FIELDS.get(kind) ?? [];

export type Value = string | string[] | boolean;

interface Setting {
  key: string;
  field: Field;
  value: Value;
}

/** A hook checks and names each of a hundred rules before it tries one. */
const settings = new WeakMap<Rule, readonly Setting[]>();

/** The fields that the rule sets. */
export function settingsOf(rule: Rule): readonly Setting[] {
  const known =
    settings.get(rule) ??
    fieldsOf(rule.kind).flatMap(([key, field]) => {
      const value = (rule as unknown as Record<string, Value | undefined>)[key];
      return value && (value === true || value.length) ? { key, field, value } : [];
    });
  settings.set(rule, known);
  return known;
}

export const responseOf = ({ action }: Rule): Response => action ?? 'deny';

/** Each way in which the attempt breaks the rule. Throws `slow_pattern` rather than hang. */
export const breachesOf = (rule: Rule, attempt: Attempt, earlier: readonly Deed[] = []): Breach[] =>
  kindOf(rule).evaluate(rule, attempt, earlier);

export const looksBack = (rule: Rule, attempt: Attempt): boolean => kindOf(rule).looksBack?.(rule, attempt) ?? false;

/** Whether it acts at the end of a turn, and not before a tool. */
export const isAboutEnding = (rule: Rule): boolean =>
  rule.kind === 'verify-claims' || ('before' in rule && rule.before === 'finish');

const SOFTER = { ask: ['ask before', ', or else ask'], warn: ['warn of', ', or else warn'] };

/** One line, such as `deny the command "npm install"`. */
export function describeRule(rule: Rule): string {
  const words = inPlainWords(kindOf(rule).describe(rule));
  if (!rule.action) return words;
  const [inPlaceOfVerb = '', atTheEnd] = SOFTER[rule.action];
  if (words.startsWith('protect')) return words.replace(/^protect/, `${inPlaceOfVerb} changes to`);
  return /^(?:deny|forbid) /.test(words) ? words.replace(/^\w+/, inPlaceOfVerb) : words + atTheEnd;
}

function identityOf(rule: Rule): string[] {
  return settingsOf(rule).flatMap(({ key, field, value }) => {
    const items = [value].flat().map(String).toSorted();
    const parts = field.type === 'command' ? items.flatMap((command) => command.trim().split(/\s+/)) : items;
    return field.original ? parts : [`${key}=`, ...parts];
  });
}

/** The same wherever the rule is kept and whatever its reason. */
export const guardId = (rule: Rule): string => `G-${fingerprint([rule.kind, ...identityOf(rule)].join('\n'))}`;

/** The same for rules that differ only in what they do about a breach. */
export const checkId = (rule: Rule): string => guardId({ ...rule, action: undefined });
