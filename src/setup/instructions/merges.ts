import type { Diagnosis } from '../../base/diagnosis.ts';
import { git } from '../../git/git.ts';
import type { Installation } from '../installation.ts';
import { SIGNATURE } from './compile.ts';
import { unformatted } from './edits.ts';

const MERGES_SEARCHED = 10;

/** Lines that a branch from before the setup added, and that a recent merge left out. */
export function droppedByMerges({ draft, scope, context, layout }: Installation, generated: string[]): Diagnosis[] {
  if (!generated.length) return [];
  const ask = (...args: string[]): string => git(args, scope.base, context.env) ?? '';
  const present = unformatted([...layout.sources, ...generated].map((path) => draft.text(path)).join('\n'));
  const merges = ask('rev-list', '--merges', `--max-count=${MERGES_SEARCHED}`, 'HEAD').split('\n').filter(Boolean);
  return merges.flatMap((merge) =>
    generated.flatMap((name): Diagnosis[] => {
      const path = draft.tracked(name);
      const range = `${merge}^1...${merge}^2`;
      const lost = ask('diff', '--no-ext-diff', '--no-color', '--unified=0', range, '--', path)
        .split('\n')
        .filter((line) => /^\+(?!\+\+ )/.test(line) && !present.includes(unformatted(line.slice(1))));
      const isGenerated = (commit: string): boolean =>
        /^@AGENTS\.md$/.test(ask('show', `${commit}:${path}`)) || ask('show', `${commit}:${path}`).includes(SIGNATURE);
      if (!lost.length || isGenerated(`${merge}^2`) || !isGenerated(`${merge}^1`)) return [];
      const short = merge.slice(0, 12);
      return [
        {
          check: 'attributes',
          severity: 'warning',
          file: name,
          problem: `The merge ${short} dropped text that its branch had added.`,
          fix: `See it with "git diff ${short}^1...${short}^2 -- ${path}", and copy it to ${layout.sources[0]}.`,
        },
      ];
    }),
  );
}
