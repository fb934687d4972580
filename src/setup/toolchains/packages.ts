import { fields, string } from '../../base/json.ts';
import type { ProjectFolder } from './project-folder.ts';

// How a JavaScript project gets its packages. No command here changes a tracked file, which `done` would refuse.

interface Manager {
  name: string;
  locks: string[];
  /** With a lock file, and without. */
  locked: string;
  unlocked: string;
}

const NPM: Manager = {
  name: 'npm',
  locks: ['package-lock.json', 'npm-shrinkwrap.json'],
  locked: 'npm ci',
  unlocked: 'npm install --no-package-lock',
};

const MANAGERS: Manager[] = [
  {
    name: 'pnpm',
    locks: ['pnpm-lock.yaml'],
    locked: 'pnpm install --frozen-lockfile',
    unlocked: 'pnpm install --no-lockfile',
  },
  {
    name: 'yarn',
    locks: ['yarn.lock'],
    locked: 'yarn install --frozen-lockfile',
    unlocked: 'yarn install --no-lockfile',
  },
  {
    name: 'bun',
    locks: ['bun.lock', 'bun.lockb'],
    locked: 'bun install --frozen-lockfile',
    unlocked: 'bun install --no-save',
  },
  NPM,
];

/** The one that package.json names, or else the one whose lock file is there. */
export function managerOf(folder: ProjectFolder): Manager {
  const declared = string(folder.manifest.packageManager);
  const byName = MANAGERS.find(({ name }) => declared.startsWith(`${name}@`));
  return byName ?? MANAGERS.find(({ locks }) => locks.some((lock) => folder.has(lock))) ?? NPM;
}

/** From version 2 on, Yarn has other options. */
const isModernYarn = (folder: ProjectFolder): boolean =>
  /^yarn@(?!1\.)/.test(string(folder.manifest.packageManager)) || folder.read('yarn.lock').includes('\n__metadata:');

export const hasLockFile = (folder: ProjectFolder): boolean =>
  managerOf(folder).locks.some((lock) => folder.shares(lock));

/** Null if there is nothing to install. */
export function packageInstall(folder: ProjectFolder): string | null {
  if (!folder.has('package.json')) return null;
  const manager = managerOf(folder);
  const isModern = manager.name === 'yarn' && isModernYarn(folder);
  if (hasLockFile(folder)) return isModern ? 'yarn install --immutable' : manager.locked;
  const { dependencies, devDependencies, workspaces } = folder.manifest;
  const hasPackages = Object.keys({ ...fields(dependencies), ...fields(devDependencies) }).length > 0;
  if (!hasPackages && !workspaces && !folder.has('pnpm-workspace.yaml')) return null;
  return isModern ? 'yarn install' : manager.unlocked;
}
