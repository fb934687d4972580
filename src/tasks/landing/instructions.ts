import { posix } from 'node:path';
import { matcher } from '../../base/patterns.ts';
import { PATHS } from '../../config/ownership.ts';
import type { Repository } from '../../git/repository.ts';
import { importsIn } from '../../instructions/markdown.ts';
import { textsOf, type Version } from '../receipt/changes.ts';

// The files that tell agents what to do, or set what they may. Case is ignored, as some file systems ignore it.

const BY_NAME = new RegExp(
  `(?:^|/)(?:${[
    String.raw`(?:agents|claude|gemini|skill)(?:\.local|\.override)?\.md`,
    String.raw`\.(?:agents|claude|codex|cursor|gemini|opencode|cursorrules|mcp\.json)`,
    String.raw`opencode\.jsonc?`,
    String.raw`\.github/(?:copilot-instructions\.md|mcp\.json|agents|chatmodes|copilot|hooks|instructions|prompts|skills)`,
    PATHS.instructions,
    PATHS.skills,
  ].join('|')})(?:/|$)`,
  'i',
);

/** Where OpenCode's and Gemini CLI's settings name more of them. */
const SETTING = /"(?:instructions|fileName)"\s*:\s*(\[[^\]]*\]|"[^"]*")/;

type Entry = Version & { isLink: boolean };

/** Patterns for the files that come with this one. */
function broughtBy({ path, isLink }: Entry, text: string): string[] {
  const beside = (name: string): string => posix.join(posix.dirname(path), name);
  if (isLink) return [beside(text), beside(`${text}/`)];
  if (/\.jsonc?$/.test(path))
    return (SETTING.exec(text)?.[1]?.match(/"[^"]+"/g) ?? []).map((name) => posix.normalize(name.slice(1, -1)));
  return [...importsIn(text).map(beside), ...(/\/SKILL\.md$/i.test(path) ? [beside('./')] : [])];
}

/** Those of `paths` that agents load in this commit: by name, or through an import, a link or a setting. */
export function instructionsAmong(home: Repository, commit: string, paths: string[]): string[] {
  const unread = new Set(
    home.list(['ls-tree', '-r', '-z', '--full-tree', commit]).flatMap((line): Entry[] => {
      const [, mode, blob = '', path = ''] = /^(\d+) blob (\w+)\t(.*)$/s.exec(line) ?? [];
      const isLink = mode === '120000';
      return isLink || /\.(?:mdc?|txt|jsonc?)$/i.test(path) ? [{ path, blob, isLink }] : [];
    }),
  );
  const patterns: string[] = [];
  for (;;) {
    const isBrought = matcher(patterns);
    const isLoaded = (path: string): boolean => BY_NAME.test(path) || isBrought(path.toLowerCase());
    const found = [...unread].filter(({ path }) => isLoaded(path));
    if (!found.length) return paths.filter(isLoaded);
    const texts = textsOf(home, found);
    for (const entry of found) {
      unread.delete(entry);
      patterns.push(...broughtBy(entry, texts.get(entry.blob) ?? '').map((pattern) => pattern.toLowerCase()));
    }
  }
}
