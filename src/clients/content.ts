import { fields, number, string } from '../base/json.ts';

/** Text that clients store as a string, or as a list of blocks of which some have `text`. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return string(content) || string(fields(content).text);
  if (content.length === 1) return textOf(content[0]);
  return content.map(textOf).filter(Boolean).join('\n');
}

/** Milliseconds since 1970, from a date or a number; 0 for anything else. */
export function timeOf(value: unknown): number {
  const time = typeof value === 'string' ? Date.parse(value) : (number(value) ?? 0);
  return Math.abs(time) < 8e15 ? time : 0;
}

/** What stands between `<tag>` and `</tag>`, or undefined. */
export function inside(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start < 0 || end < start ? undefined : text.slice(start + tag.length + 2, end).trim();
}

/** Blocks that a client, or a program that drives it, may put before, after or among the person's words. */
const INJECTED =
  /<(system[-_]reminder|ide_\w+|(?:hook|session|loaded|environment)_context|system[-_]instructions?|user-prompt-submit-hook|current_datetime)>/g;

/** Clients name their wrappers with a hyphen or an underscore, which tells them from pasted HTML. */
const WRAPPER = /^<([a-z]+(?:[-_][a-z]+)+|skill|instructions)(?: [^<>]{0,500})?>/i;

function withoutInjected(text: string): string {
  let kept = '';
  let from = 0;
  for (const { 1: tag, index } of text.matchAll(INJECTED)) {
    if (index < from) continue;
    const end = text.indexOf(`</${tag}>`, index);
    if (end < 0) break;
    kept += text.slice(from, index);
    from = end + `</${tag}>`.length;
  }
  return kept + text.slice(from);
}

/** What is left of a user-role text once the client's own additions are gone. */
export function typedWords(text: string): string {
  if (!text.includes('<')) return text.trim();
  const words = withoutInjected(text).trim();
  const wrapper = WRAPPER.exec(words)?.[1];
  const closed = wrapper && words.includes(`</${wrapper}>`);
  const notice = closed && (words.endsWith('>') || /notification|std(?:out|err)|message/.test(wrapper));
  return notice ? '' : words;
}

/** `/name` or `/name arguments`, but not a path. */
export const isSlashCommand = (text: string): boolean => /^\/[\w:-]+(?:\s|$)/.test(text);
