import type { VNode } from 'preact';
import type { Rule } from '../../../rules/rule.ts';

/** What a guard forbids, as a heading. */
export function RuleTitle({ rule }: { rule: Rule }): VNode {
  if (rule.kind === 'verify-claims') return <>Verify claims that tests pass</>;
  if (rule.kind === 'deny-command')
    return (
      <>
        Deny <code>{rule.command}</code>
      </>
    );
  if (rule.kind === 'protect-path')
    return (
      <>
        Protect <code>{rule.glob}</code>
      </>
    );
  return (
    <>
      Forbid <code>{rule.pattern}</code>
      {rule.paths.length > 0 && (
        <>
          {' in '}
          <code>{rule.paths.join(', ')}</code>
        </>
      )}
    </>
  );
}

/** A note's text. Its backticks mark code, and nothing else in it is markup. */
export const Prose = ({ text }: { text: string }): VNode => (
  <>{text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}</>
);
