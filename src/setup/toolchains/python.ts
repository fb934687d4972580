import { dirname } from 'node:path/posix';
import { shellWord } from '../../base/text.ts';
import type { Checks } from './checks.ts';
import type { ProjectFolder } from './project-folder.ts';

const TOOLS = /\b(?:ruff|mypy|pytest)\b/;

const managerOf = (folder: ProjectFolder): string | undefined =>
  ['uv', 'poetry'].find((name) => folder.has(`${name}.lock`));

/** The lists in one table of pyproject.toml that name a tool of the checks. */
function listsWithTools(settings: string, table: string): string[] {
  const body = settings.split(/^(?=\[)/m).find((part) => part.startsWith(`[${table}]`)) ?? '';
  return body.split(/^(?=[\w-]+ *=)/m).flatMap((list) => (TOOLS.test(list) ? (/^[\w-]+/.exec(list) ?? []) : []));
}

/** Null without uv or Poetry, since reins cannot know which environment is meant. */
export function pythonInstall(folder: ProjectFolder): string | null {
  const manager = managerOf(folder);
  if (!manager) return null;
  const settings = folder.read('pyproject.toml');
  const extras = listsWithTools(settings, 'project.optional-dependencies');
  if (manager === 'poetry') return ['poetry install', ...extras.map((name) => `--extras ${name}`)].join(' ');
  // uv installs the group "dev" unasked.
  const groups = listsWithTools(settings, 'dependency-groups').filter((name) => name !== 'dev');
  return [
    folder.shares('uv.lock') ? 'uv sync --frozen' : 'uv sync',
    ...(settings.includes('[tool.uv.workspace]') ? ['--all-packages'] : []),
    ...groups.map((name) => `--group ${name}`),
    ...extras.map((name) => `--extra ${name}`),
  ].join(' ');
}

function unittestCommand(folder: ProjectFolder): string | undefined {
  const [file] = folder.find(':(glob)test*.py', ':(glob)test*/test*.py');
  if (!file || !/\bunittest\b/.test(folder.read(file))) return undefined;
  const start = dirname(file);
  const isPackage = start === '.' || folder.has(`${start}/__init__.py`);
  return isPackage ? 'python -m unittest' : `python -m unittest discover -s ${shellWord(start)}`;
}

export function pythonChecks(folder: ProjectFolder): Checks {
  const manager = managerOf(folder);
  const prefix = manager ? `${manager} run ` : '';
  const files = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'requirements-dev.txt'];
  const settings = files.map((file) => folder.read(file)).join('\n');
  const lock = manager ? folder.read(`${manager}.lock`) : '';
  const uses = (tool: string): boolean => {
    const isConfigured = new RegExp(`\\b${tool}\\b`).test(settings) || folder.has(`${tool}.ini`);
    // A tool that has settings and is not locked may be run only by pre-commit or an editor.
    return isConfigured && (!manager || lock.includes(`name = "${tool}"`) || folder.canRun(tool));
  };
  const test = uses('pytest') ? 'pytest' : manager && unittestCommand(folder);
  return {
    ...(uses('ruff') && { lint: `${prefix}ruff check` }),
    ...(uses('mypy') && { typecheck: `${prefix}mypy .` }),
    ...(test && { test: prefix + test }),
  };
}
