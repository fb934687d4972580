/** What a guard forbids. It is data: a guard runs no code. */
export type Rule =
  | { kind: 'deny-command'; command: string }
  | { kind: 'protect-path'; glob: string }
  /** With no `paths`, in any file. */
  | { kind: 'forbid-text'; pattern: string; paths: string[] }
  | { kind: 'verify-claims' };

export type RuleKind = Rule['kind'];

const KINDS: RuleKind[] = ['deny-command', 'protect-path', 'forbid-text', 'verify-claims'];

/** One line, such as `deny the command "npm install"`. */
export function describeRule(rule: Rule): string {
  switch (rule.kind) {
    case 'deny-command':
      return `deny the command "${rule.command}"`;
    case 'protect-path':
      return `protect ${rule.glob}`;
    case 'forbid-text':
      return `forbid /${rule.pattern}/${rule.paths.length ? ` in ${rule.paths.join(', ')}` : ''}`;
    case 'verify-claims':
      return 'verify claims that tests pass';
  }
}

function identityOf(rule: Rule): string[] {
  if (rule.kind === 'deny-command') return rule.command.trim().split(/\s+/);
  if (rule.kind === 'protect-path') return [rule.glob];
  return rule.kind === 'forbid-text' ? [rule.pattern, ...rule.paths.toSorted()] : [];
}

/** The same wherever the rule is kept and whatever its reason. FNV-1a, because a hook cannot afford to load crypto. */
export function guardId(rule: Rule): string {
  const text = [rule.kind, ...identityOf(rule)].join('\n');
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return `G-${(hash >>> 0).toString(16).padStart(8, '0')}`;
}

/** Splits at the commas that are not inside a glob's braces. Takes a list in brackets too, as YAML writes one. */
const listIn = (text: string): string[] =>
  (text.replace(/^\[(.*)\]$/, '$1').match(/(?:\{[^}]*\}|\\.|[^,])+/g) ?? [])
    .map((item) => item.trim().replace(/^(["'])(.*)\1$/, '$2'))
    .map((item) => item.replaceAll('\\,', ','))
    .filter(Boolean);

const listText = (items: string[]): string =>
  `[${items.map((item) => item.replace(/\{[^}]*\}|,/g, (part) => (part === ',' ? '\\,' : part))).join(', ')}]`;

/** The rule as fields of a note's front matter. */
export function ruleFields(rule: Rule): Record<string, string> {
  const guard = rule.kind;
  if (rule.kind === 'deny-command') return { guard, command: rule.command };
  if (rule.kind === 'protect-path') return { guard, glob: rule.glob };
  if (rule.kind === 'verify-claims') return { guard };
  return { guard, pattern: rule.pattern, ...(rule.paths.length > 0 && { paths: listText(rule.paths) }) };
}

export const isDisabled = ({ disabled }: Readonly<Record<string, string>>): boolean =>
  Boolean(disabled) && !/^(?:false|no)$/i.test(disabled ?? '');

/** The fields that each kind takes. It needs the first. */
const FIELDS: Record<RuleKind, string[]> = {
  'deny-command': ['command'],
  'protect-path': ['glob'],
  'forbid-text': ['pattern', 'paths'],
  'verify-claims': [],
};
/** Passing over one of these would give a wider or a narrower guard than was meant. */
const RULE_LIKE = /^(?:command|glob|pattern|path|file)s?$/;

function fieldFault(kind: RuleKind, fields: Readonly<Record<string, string>>): string | undefined {
  const own = FIELDS[kind];
  const stray = Object.keys(fields).find((name) => RULE_LIKE.test(name) && !own.includes(name));
  if (stray) return `${kind} takes ${own.map((name) => `"${name}"`).join(' and ') || 'nothing'}, not "${stray}"`;
  return own[0] && !fields[own[0]] ? `"${own[0]}" is missing or empty` : undefined;
}

/** The rule in a note's front matter, or why there is none where one was meant. Null for a plain note. */
export function ruleIn(fields: Readonly<Record<string, string>>): { rule: Rule } | { fault: string } | null {
  const { guard, command = '', glob = '', pattern = '', paths } = fields;
  if (guard === undefined) {
    const meant = KINDS.find((kind) => kind in fields);
    return meant ? { fault: `its kind must be written as "guard: ${meant}"` } : null;
  }
  const kind = KINDS.find((one) => one === guard);
  const fault = kind ? fieldFault(kind, fields) : `"guard" must be one of ${KINDS.join(', ')}`;
  if (fault) return { fault };
  if (guard === 'deny-command') return { rule: { kind: guard, command } };
  if (guard === 'protect-path') return { rule: { kind: guard, glob } };
  if (guard === 'verify-claims') return { rule: { kind: guard } };
  // A list over several lines reads as empty, and would widen the guard to every file.
  if (paths === '') return { fault: '"paths" must be on one line, as in [src/**, *.md]' };
  return { rule: { kind: 'forbid-text', pattern, paths: paths ? listIn(paths) : [] } };
}
