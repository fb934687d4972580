import { dirname, join, relative, resolve } from 'node:path';
import { encodingFault } from '../base/encoding.ts';
import { messageOf } from '../base/errors.ts';
import { listFolder, readText } from '../base/files.ts';
import { realPath } from '../base/git.ts';
import { shortHash } from '../base/hash.ts';
import { isWithin, type Project } from '../base/project.ts';
import { redact } from '../base/redact.ts';
import { clip, oneLine } from '../base/text.ts';
import { CLIENTS } from '../clients/registry.ts';

const RULE_CHARACTERS = 600;
const LIST_ITEM = /^\s*(?:[-*+•]|\d+[.)])\s+(?:\[[ xX]\]\s+)?/;
const NOT_A_RULE = /^\s*(?:#{1,6}(?:\s|$)|[-=*_|:\s]+$|@\S+\s*$|$)/;
/** The line under a heading, or under the header of a table. */
const UNDERLINE = /^\s*(?:=+|-{2,}|[|:\s]*-[-:\s]*\|[-|:\s]*)\s*$/;
const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
const HIDDEN = /^\s*---[ \t]*\n(?:\s*[\w-]+:[\s\S]*?\n)?---[ \t]*(?:\n|$)|<!--[\s\S]*?-->/g;
const blank = (text: string): string => text.replace(/[^\n]/g, '');

/** One instruction from the project's instruction files. */
export interface Rule {
  /** Depends on the rule's words alone, so it survives edits elsewhere in the file. */
  id: string;
  text: string;
  file: string;
  line: number;
}

export interface Rulebook {
  rules: Rule[];
  /** The instruction files that could not be read, or not all of them. */
  warnings: string[];
}

interface Block {
  text: string;
  line: number;
}

/** Each list item, table row and paragraph is a block. Code belongs to the text that introduces it with a colon. */
function blocksIn(lines: string[]): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  let fence = '';
  for (const [index, line] of lines.entries()) {
    const marker = FENCE.exec(line)?.[1];
    const item = LIST_ITEM.test(line);
    if (fence) {
      if (marker?.startsWith(fence)) [fence, open] = ['', undefined];
      else if (open) open.text += ` ${line}`;
    } else if (marker) {
      fence = marker;
      open = blocks.at(-1)?.text.trimEnd().endsWith(':') ? blocks.at(-1) : undefined;
    } else if (NOT_A_RULE.test(line) || (!open && !item && isHeading(line, lines[index + 1]))) open = undefined;
    else if (open && !item && !/^\s*\|/.test(line)) open.text += ` ${line}`;
    else {
      open = { text: line.replace(LIST_ITEM, ''), line: index + 1 };
      blocks.push(open);
    }
  }
  return blocks;
}

/** A sentence above `---` is a rule that a divider follows, whatever Markdown makes of it. */
const isHeading = (line: string, next = ''): boolean => UNDERLINE.test(next) && !/[.!]\s*$/.test(line);

function rulesIn(markdown: string, file: string): Rule[] {
  const lines = redact(markdown.replace(HIDDEN, blank))
    .split('\n')
    .map((line) => line.replace(/^\s*(?:> ?)+/, ''));
  return blocksIn(lines).map(({ text, line }) => {
    const words = oneLine(text).normalize('NFC');
    return { id: `R-${shortHash(words.toLowerCase(), 6)}`, text: clip(words, RULE_CHARACTERS), file, line };
  });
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

function instructionsAt(file: string, warnings: string[]): string {
  try {
    const markdown = readText(file) ?? '';
    const fault = encodingFault(markdown);
    if (fault) warnings.push(`${file}: ${fault}`);
    return markdown;
  } catch (error) {
    warnings.push(`The rules in ${file} were not read: ${messageOf(error)}`);
    return '';
  }
}

/** The rules in every instruction file that a client loads from this project, and in the project's files that they import. */
export function readRules(root: string): Rulebook {
  const names = new Set(Object.values(CLIENTS).flatMap(({ instructionFiles }) => instructionFiles));
  const files = new Set(
    [...names].flatMap((name) => (name.endsWith('/') ? markdownUnder(join(root, name)) : join(root, name))),
  );
  const rules = new Map<string, Rule>();
  const warnings: string[] = [];
  // A set's iterator also visits what is added to it on the way.
  for (const file of files) {
    const markdown = instructionsAt(file, warnings);
    for (const rule of rulesIn(markdown, relative(root, file))) if (!rules.has(rule.id)) rules.set(rule.id, rule);
    for (const [, imported = ''] of markdown.matchAll(/(?:^|\s)@([\w./-]+\.md)\b/g)) {
      const path = realPath(resolve(dirname(file), imported));
      if (isWithin(path, realPath(root))) files.add(path);
    }
  }
  return { rules: [...rules.values()], warnings };
}

/** For the project that reins runs in, the rules are those of the checkout that it runs in. */
export function rulebookOf(project: Project, here: Project): Rulebook {
  const root = project.name === here.name ? here.root : project.root;
  return root ? readRules(root) : { rules: [], warnings: [] };
}
