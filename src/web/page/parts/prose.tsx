import type { VNode } from 'preact';

/** A note's text. Its backticks mark code, and nothing else in it is markup. */
export const Prose = ({ text }: { text: string }): VNode => (
  <>{text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}</>
);
