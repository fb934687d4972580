// Reads a Makefile or a justfile, as far as telling which of its lines a target rests on.

/** A rule's targets, past any parameters of just's; or a variable's name. */
const RULE = /^@?([^\s:=#][^:=#]*?)\s*(?:\w+=\S+\s*)*::?(?![:=])/;
const VARIABLE = /^(?:export |override )?([\w.-]+)\s*[:?+!]*=/;
/** These bear on every target. */
const GLOBAL = /^(?:SHELL|MAKEFLAGS|PATH|\.[A-Z_]+)$/;

/** The entries that these targets reach, each a line with those indented under it. With no target, the first rule's. */
export function recipesFor(text: string, targets: string[]): string[] {
  const entries = text
    .replace(/^\s*#.*\n?/gm, '')
    .split(/(?<!\\\r?)\n(?=\S)/)
    .filter((entry) => entry.trim() && !entry.startsWith('.PHONY'))
    .map((entry) => {
      const variable = VARIABLE.exec(entry)?.[1];
      const names = variable ? [variable] : (RULE.exec(entry.split('\n')[0] ?? '')?.[1]?.split(/\s+/) ?? []);
      return { text: entry.trim(), names, isRule: !variable && /^\w/.test(names[0] ?? '') };
    });
  const rules = entries.filter(({ isRule }) => isRule).map(({ names }) => names);
  const wanted = new Set(targets.some((target) => rules.flat().includes(target)) ? targets : rules[0]);
  const isReached = ({ names }: { names: string[] }): boolean =>
    !names.length || names.some((name) => wanted.has(name) || GLOBAL.test(name));
  for (let known = -1; known < wanted.size; ) {
    known = wanted.size;
    for (const word of entries.filter(isReached).flatMap((entry) => entry.text.match(/[\w./-]+/g) ?? []))
      wanted.add(word);
  }
  return entries.filter(isReached).map((entry) => entry.text);
}
