import { indent, widthOf, wrap } from '../../base/layout.ts';
import type { Style } from '../../base/operation.ts';
import { redact } from '../../base/redact.ts';
import { brief } from '../../base/text.ts';
import { describeRule, type KindName, type Response, responseOf } from '../../rules/rule.ts';
import type { Guard } from '../load.ts';

/** A guard as commands return it. */
export interface GuardView
  extends Pick<Guard, 'id' | 'rule' | 'reason' | 'scope' | 'state' | 'path' | 'project' | 'written'> {
  kind: KindName;
  action: Response;
  description: string;
}

export const viewOf = ({ id, rule, reason, scope, state, path, project, written }: Guard): GuardView => ({
  id,
  kind: rule.kind,
  action: responseOf(rule),
  rule: JSON.parse(JSON.stringify(rule), (_, value) => (typeof value === 'string' ? redact(value) : value)),
  description: redact(describeRule(rule)),
  reason: redact(reason),
  scope,
  state,
  path,
  project,
  written,
});

/** The guard's line, and below it its reason. The facts get a line of their own if they do not fit. */
export function entryOf({ id, description, reason }: GuardView, facts: string[], style: Style): string {
  const margin = id.length + 2;
  const room = style.width - margin;
  const lines = wrap(description, room);
  if (facts.length) {
    const aside = `(${facts.join(', ')})`;
    const fits = widthOf(`${lines.at(-1)} ${aside}`) <= room;
    lines.push(fits ? `${lines.pop()} ${style.dim(aside)}` : style.dim(aside));
  }
  return [
    `${style.cyan(id)}  ${indent(lines.join('\n'), margin).trimStart()}`,
    ...(reason ? wrap(brief(reason, 320), style.width - 2).map((line) => indent(line, 2)) : []),
  ].join('\n');
}
