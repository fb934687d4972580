import type { Place } from '../../base/locations.ts';
import { clip } from '../../base/text.ts';
import { git } from '../../git/git.ts';
import type { Passage } from '../../instructions/markdown.ts';
import type { WrittenRule } from '../../instructions/rulebook.ts';
import { EXCEPTION, isDirective } from '../../language/directives.ts';
import { describeRule } from '../../rules/rule.ts';
import { factsOf } from '../project-facts.ts';
import type { CheckedRules } from './survey.ts';
import { uncheckedRules } from './unchecked.ts';

// The instruction files as an agent is given them: with their line numbers, and with what only describes cut short.

const SHOWN = { passage: 1000, description: 240, check: 400, codeLines: 12, codeLine: 140, folders: 60, scripts: 50 };

/** In passages. A longer section that tells the agent nothing is a reference. */
const SHORT_SECTION = 20;

const sectionOf = ({ file, passage: { form, headings, text } }: WrittenRule): string =>
  [file, ...headings, ...(form === 'heading' ? [text] : [])].join('\n');

function entryOf(rule: WrittenRule, { checks }: CheckedRules, previous?: Passage): string[] {
  const { form, text, code = [], lead } = rule.passage;
  const known = checks
    .filter(({ line, state }) => line === rule && state !== 'rejected')
    .map((check) => describeRule(check.rule));
  const mark = known.length ? `  [has a check: ${clip(known.join('; '), SHOWN.check)}]` : '';
  if (form === 'heading') return [`L${rule.line} ${'#'.repeat(rule.passage.headings.length + 1)} ${text}${mark}`];
  if (form !== 'prose')
    return [`L${rule.line}     ${form === 'comment' ? '# ' : ''}${clip(text, SHOWN.codeLine)}${mark}`];
  const tells = isDirective(rule.text) || EXCEPTION.test(text);
  // The lines of a block of commands follow as entries of their own.
  const sample = tells && previous?.lead !== rule.passage ? code.slice(0, SHOWN.codeLines) : [];
  return [
    `L${rule.line} ${lead && lead.form !== 'heading' ? '  ' : ''}${clip(text, tells ? SHOWN.passage : SHOWN.description)}${mark}`,
    ...sample.map((line) => `      ${clip(line, SHOWN.codeLine)}`),
  ];
}

/** Enough of the project to write a path or a command that fits it. */
export function layoutOf(root: string, { env }: Place): string {
  const files = (git(['ls-files', '-z'], root, env) ?? '').split('\0');
  const counts = new Map<string, number>();
  for (const file of files) {
    const [, folder, ending] = /^((?:[^./][^/]*\/){1,3})(?:.*\/)?[^/]+(\.\w+)$/.exec(file) ?? [];
    if (folder) counts.set(`${folder}**${ending}`, (counts.get(`${folder}**${ending}`) ?? 0) + 1);
  }
  const folders = [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, SHOWN.folders)
    .map(([name]) => name)
    .sort();
  const scripts = Object.keys(factsOf(root, env).scriptsIn('.')).slice(0, SHOWN.scripts);
  return [
    `Most files are in: ${folders.join(' ')}`,
    ...(scripts.length ? [`Scripts of package.json: ${scripts.join(' ')}`] : []),
  ].join('\n');
}

/** The rules with no check, and the prose of short sections, which may imply one as a list of the project's tools does. */
export function worthReading({ book, checks }: CheckedRules): WrittenRule[] {
  const unchecked = new Set(uncheckedRules(book, checks));
  const sizes = new Map<string, number>();
  for (const rule of book.rules) sizes.set(sectionOf(rule), (sizes.get(sectionOf(rule)) ?? 0) + 1);
  const seen = new Set([...checks.map(({ line }) => line), ...unchecked].map(({ id }) => id));
  const mayImply = (rule: WrittenRule): boolean =>
    rule.passage.form === 'prose' && (sizes.get(sectionOf(rule)) ?? 0) <= SHORT_SECTION && !seen.has(rule.id);
  return book.rules.filter((rule) => unchecked.has(rule) || (mayImply(rule) && seen.add(rule.id)));
}

function fileHeadOf({ file, paths, source: { folder } }: WrittenRule): string {
  if (paths?.length === 0) return `File ${file} (loaded only on request)`;
  const reach = paths?.join(', ') ?? (folder && `${folder}/`);
  return reach ? `File ${file} (loaded only for work on ${reach})` : `File ${file}`;
}

/** The sections that hold one of the `wanted` rules, in pages of about `limit` bytes. */
export function pagesOf(checked: CheckedRules, wanted: WrittenRule[], limit: number): string[] {
  const sections = new Set(wanted.map(sectionOf));
  const shown = checked.book.rules.filter((rule) => sections.has(sectionOf(rule)));
  const pages: string[][] = [];
  let room = 0;
  for (const [index, rule] of shown.entries()) {
    const entry = entryOf(rule, checked, shown[index + 1]?.passage).join('\n');
    const isNewSection = sectionOf(rule) !== (shown[index - 1] && sectionOf(shown[index - 1] as WrittenRule));
    const isNewPage = room < (isNewSection ? limit / 8 : Buffer.byteLength(entry));
    if (isNewPage) [room] = [limit, pages.push([])];
    if (isNewPage || rule.file !== shown[index - 1]?.file) pages.at(-1)?.push(`\n${fileHeadOf(rule)}`);
    pages.at(-1)?.push(entry);
    room -= Buffer.byteLength(entry) + 1;
  }
  return pages.map((lines) => lines.join('\n').trim());
}
