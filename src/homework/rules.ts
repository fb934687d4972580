import { dirname, join, relative, resolve } from 'node:path';
import { listFolder, readOptional } from '../base/files.ts';
import { realPath } from '../base/git.ts';
import { shortHash } from '../base/hash.ts';
import { isWithin } from '../base/project.ts';
import { redact } from '../base/redact.ts';
import { clip, oneLine } from '../base/text.ts';
import { CLIENTS } from '../clients/registry.ts';
import type { Rule } from './finding.ts';

const RULE_CHARACTERS = 600;
const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])\s+/;
const NOT_A_RULE = /^\s*(?:#{1,6}(?:\s|$)|[-=*_|: ]+$|@\S+$|$)/;
const blank = (text: string): string => text.replace(/[^\n]/g, '');

/** Each list item, table row and paragraph is a rule. A code block belongs to the text that introduces it. */
function rulesIn(markdown: string, file: string): Rule[] {
  const blocks: { text: string; line: number }[] = [];
  let open = false;
  let inCode = false;
  redact(markdown.replace(/^---\n[\s\S]*?\n---\n|<!--[\s\S]*?-->/g, blank))
    .split('\n')
    .forEach((line, index) => {
      const last = blocks.at(-1);
      if (/^\s*(?:```|~~~)/.test(line)) {
        inCode = !inCode;
        open = inCode && last !== undefined && last.text.trimEnd().endsWith(':');
      } else if (inCode) {
        if (open && last) last.text += ` ${line}`;
      } else if (NOT_A_RULE.test(line)) open = false;
      else if (open && last && !LIST_ITEM.test(line) && !line.startsWith('|')) last.text += ` ${line}`;
      else {
        blocks.push({ text: line.replace(LIST_ITEM, ''), line: index + 1 });
        open = true;
      }
    });
  return blocks.map(({ text, line }) => ({
    id: `R-${shortHash(oneLine(text).normalize('NFC').toLowerCase(), 6)}`,
    text: clip(oneLine(text), RULE_CHARACTERS),
    file,
    line,
  }));
}

function markdownUnder(folder: string, depth = 3): string[] {
  try {
    return listFolder(folder)
      .flatMap(({ name }) =>
        /\.mdc?$/.test(name) ? join(folder, name) : depth ? markdownUnder(join(folder, name), depth - 1) : [],
      )
      .sort();
  } catch {
    return [];
  }
}

/** The rules in every instruction file that a client loads from this project, and in the project's files that they import. */
export function readRules(root: string): Rule[] {
  const names = new Set(Object.values(CLIENTS).flatMap(({ instructionFiles }) => instructionFiles));
  const files = new Set(
    [...names].flatMap((name) => (name.endsWith('/') ? markdownUnder(join(root, name)) : join(root, name))),
  );
  const rules = new Map<string, Rule>();
  // A set's iterator also visits what is added to it on the way.
  for (const file of files) {
    const markdown = readOptional(file) ?? '';
    for (const rule of rulesIn(markdown, relative(root, file))) if (!rules.has(rule.id)) rules.set(rule.id, rule);
    for (const [, imported = ''] of markdown.matchAll(/(?:^|\s)@([\w./-]+\.md)\b/g)) {
      const path = realPath(resolve(dirname(file), imported));
      if (isWithin(path, realPath(root))) files.add(path);
    }
  }
  return [...rules.values()];
}
