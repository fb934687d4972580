import { posix } from 'node:path';
import { type Artifact, isLocal } from '../clients/wiring.ts';
import { type Layout, MERGE_DRIVER, PATHS } from '../config/ownership.ts';
import { isMarkdown } from '../git/project-files.ts';
import { planBlock } from './artifacts.ts';
import type { Installation } from './installation.ts';
import type { Topic } from './instructions/topics.ts';

/** A pattern that matches this path and no other. */
const exactly = (path: string): string => `/${path.replace(/[*?[\\]/g, '\\$&')}`;

const quoted = (pattern: string): string =>
  /[\s"]/.test(pattern) ? `"${pattern.replace(/["\\]/g, '\\$&')}"` : pattern;

/** Git's patterns have no `{a,b}`. */
function expanded(pattern: string): string[] {
  const { 0: whole, 1: options, index = 0 } = /\{([^{}]*,[^{}]*)\}/.exec(pattern) ?? ({} as Partial<RegExpExecArray>);
  if (!whole || options === undefined) return [pattern];
  return options
    .split(',')
    .flatMap((option) => expanded(pattern.slice(0, index) + option + pattern.slice(index + whole.length)));
}

/** Git's patterns for one of `paths`: `folder/`, `/segment/` at any depth, `*.ext` anywhere, a glob or a path. */
export function attributePatterns(path: string): string[] {
  return expanded(path.replace(/^\.\//, '')).flatMap((pattern) => {
    if (/^\/.+\/$/.test(pattern)) return `**${pattern}**`;
    if (/^\*[^/]*$/.test(pattern) || pattern.startsWith('**/')) return pattern.replace(/\/$/, '/**');
    const anchored = `/${pattern.replace(/^\//, '')}`;
    if (anchored.endsWith('/')) return `${anchored}**`;
    return /[*?.][^/]*$/.test(anchored) ? anchored : [anchored, `${anchored}/**`];
  });
}

function attributeLines({ draft, layout, config }: Installation, { agentFiles, topics }: GitSurfaces): string[] {
  const own = (paths: string[]): string[] =>
    paths.filter((path) => draft.reaches(path)).map((path) => exactly(draft.tracked(path)));
  const present = (...some: (Topic & keyof Layout)[]): string[] =>
    some.flatMap((topic) => (topics.includes(topic) ? layout[topic] : []));
  const markdown = [
    ...own([...layout.sources, ...present('brief', 'todo')].filter(isMarkdown)),
    ...own(['reins/memory', layout.skills, ...present('map', 'scripts')]).map((folder) => `${folder}/**/*.md`),
    ...own(agentFiles),
  ];
  return [
    ...markdown.map((pattern) => `${quoted(pattern)} diff=markdown`),
    ...Object.values(config.generated).flatMap(({ paths, linguist_generated }) =>
      paths
        .flatMap(attributePatterns)
        .map((pattern) => `${quoted(pattern)} merge=${MERGE_DRIVER}${linguist_generated ? ' linguist-generated' : ''}`),
    ),
  ];
}

export interface GitSurfaces {
  artifacts: Artifact[];
  skillCopies: string[];
  /** The agent files that hold something of ours. */
  agentFiles: string[];
  topics: Topic[];
}

/** With null, it takes both blocks out. */
export async function planGitFiles(installation: Installation, surfaces: GitSurfaces | null): Promise<void> {
  const { draft } = installation;
  const ignoring = (paths: string[], suffix = ''): string[] =>
    paths.filter((path) => draft.reaches(path)).map((path) => exactly(draft.tracked(path)) + suffix);
  const worktrees = posix.normalize(installation.config.worktree.root ?? '..').replace(/\/$/, '');
  const ignores = surfaces && [
    ...ignoring(/^(?:[/~]|\.$|$)/.test(worktrees) ? [] : [worktrees], '/'),
    ...ignoring(surfaces.skillCopies, '/'),
    ...ignoring([...surfaces.artifacts.filter(isLocal).map(({ path }) => path), PATHS.schema]),
  ];
  const attributes = surfaces && attributeLines(installation, surfaces);
  const body = (lines: string[] | null): string => [...new Set(lines)].join('\n');
  await planBlock(installation, {
    path: '.gitattributes',
    purpose: 'Diff and merge attributes.',
    body: body(attributes),
  });
  await planBlock(installation, { path: '.gitignore', purpose: 'What stays on this machine.', body: body(ignores) });
}
