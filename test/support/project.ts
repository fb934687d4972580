import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT, sandbox } from './sandbox.ts';

export const ALL_AGENTS = 'claude,codex,gemini,opencode,copilot,cursor';

export const BUNDLED_SKILLS = readdirSync(join(ROOT, 'skills')).map((name) => ({
  name,
  userInvoked: /^disable-model-invocation: true$/m.test(readFileSync(join(ROOT, 'skills', name, 'SKILL.md'), 'utf8')),
}));

export const skillPage = (name: string, extra = '') =>
  `---\nname: ${name}\ndescription: How we handle ${name} here.\n${extra}---\n\nFollow the ${name} checklist.\n`;

/** Every file, link and folder under a folder, with its bytes and mode, by relative path. */
export function snapshot(folder: string, skipped = /^\.git$/): Record<string, string> {
  const entries = (prefix: string) =>
    readdirSync(join(folder, prefix)).flatMap((name) => {
      const path = prefix + name;
      const stats = lstatSync(join(folder, path));
      if (skipped.test(path)) return [];
      if (stats.isSymbolicLink()) return [[path, `-> ${readlinkSync(join(folder, path))}`]];
      if (stats.isDirectory()) return [[`${path}/`, ''], ...entries(`${path}/`)];
      return [[path, `${(stats.mode & 0o777).toString(8)} ${readFileSync(join(folder, path), 'latin1')}`]];
    });
  return Object.fromEntries(entries(''));
}

/** Adds what the tests of setup need to a sandbox. `files` go into its repository. */
export function project(files: Record<string, string | Buffer> = {}, box = sandbox()) {
  const put = (path: string, content: string | Buffer) => box.write(join(box.repo, path), content);
  for (const [path, content] of Object.entries(files)) put(path, content);
  const read = (path: string) => readFileSync(join(box.repo, path), 'utf8');
  /** Runs a command that must succeed. */
  function ok(args: string[], options = {}) {
    const result = box.json(args, options);
    expect(result.detail).toBeUndefined();
    return result;
  }
  return {
    ...box,
    put,
    read,
    ok,
    has: (path: string) => existsSync(join(box.repo, path)),
    append: (path: string, text: string) => put(path, read(path) + text),
    setup: (agents = ALL_AGENTS, ...flags: string[]) => ok(['setup', '--agents', agents, '--yes', ...flags]),
    uninstall: (options = {}) => ok(['uninstall', '--yes'], options),
    /** The working tree without what uninstall keeps. */
    tree: (folder = box.repo) => snapshot(folder, /^(?:\.git|reins|reins\.toml)$/),
    commit(message = 'Work') {
      box.git(['add', '-A']);
      box.git(['commit', '-q', '--allow-empty', '-m', message]);
    },
    /** Proposes and accepts a note. */
    note(text: string, ...flags: string[]) {
      ok(['memory', 'propose', text]);
      ok(['review', 'accept', ok(['review', 'list']).proposals[0].id, '--yes', ...flags]);
    },
  };
}
