import type { VNode } from 'preact';
import type { Origin } from '../../../inbox/origin.ts';
import { placeOf } from '../../../inbox/wording.ts';
import type { Rule } from '../../../rules/rule.ts';
import { capitalised } from '../format.ts';
import { splitAtLiterals } from '../literals.ts';
import { href } from '../route.ts';

/** What a guard does, in the words that the command line has for it. */
export const RuleTitle = ({ rule, description = '' }: { rule: Rule; description?: string }): VNode => (
  <>
    {splitAtLiterals(capitalised(description), rule).map((part, at) =>
      at % 2 ? (
        <code key={at} class="literal">
          {part}
        </code>
      ) : (
        part
      ),
    )}
  </>
);

const ORIGINS = {
  failure: 'from a recurring failure',
  preference: 'from what you told an agent',
  finding: 'from a finding',
  agent: 'proposed by an agent',
  manual: 'proposed by hand',
  import: 'imported',
};

export function originText(origin: Origin): string {
  if (origin.kind !== 'written') return ORIGINS[origin.kind];
  const { file, line } = origin;
  return line === null ? `from a line that ${file} no longer has` : `from ${placeOf({ file, line })}`;
}

/** Where a guard came from. A written rule leads to its breaches. */
export function OriginLink({ origin }: { origin: Origin }): VNode {
  if (origin.kind !== 'written' || origin.line === null) return <>{originText(origin)}</>;
  return <a href={href('rules', placeOf({ file: origin.file, line: origin.line }))}>{originText(origin)}</a>;
}
