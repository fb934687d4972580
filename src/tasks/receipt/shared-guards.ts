import type { Repository } from '../../git/repository.ts';
import { type Guards, guardsIn } from '../../guards/load.ts';
import { SHARED_FOLDER } from '../../notes/notes.ts';
import { textsOf } from './changes.ts';

const NOTE_ENTRY = new RegExp(`^100\\d+ blob (\\w+)\\t(${SHARED_FOLDER}/[^./][^/]*\\.md)$`, 'is');

/** The project's shared guards as one commit has them. Their paths are from the top of the project. */
export function sharedGuardsAt(repository: Repository, commit: string, now: number): Guards {
  const files = repository
    .list(['ls-tree', '-z', '--full-tree', commit, '--', `${SHARED_FOLDER}/`])
    .flatMap((entry) => {
      const [, blob, path] = NOTE_ENTRY.exec(entry) ?? [];
      return blob && path ? { blob, path } : [];
    });
  const texts = textsOf(repository, files);
  const notes = files.map(({ blob, path }) => {
    const text = texts.get(blob) ?? '';
    return { path, target: path, root: repository.root, project: '', text, fault: text ? null : 'it holds no text' };
  });
  return guardsIn(notes, now);
}
