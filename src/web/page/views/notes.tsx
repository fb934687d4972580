import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ListedNote } from '../../../inbox/notes.ts';
import { perform, useView } from '../api.ts';
import { day, inWords } from '../format.ts';
import { Await, Badge, Button, Empty, Facts, Sheet, Warnings } from '../parts/basics.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { Prose } from '../parts/prose.tsx';
import { Recurrence, SCOPES, VerdictBadge } from '../parts/score.tsx';
import { FindProposals } from './review.tsx';

function NoteCard({ note: { path, name, body, kind, fault, scope, score } }: { note: ListedNote }): VNode {
  const [asking, setAsking] = useState(false);
  const expire = (): Promise<void> =>
    perform('memory-expire', { id: path }, ({ next }) => ({
      text: 'The note has expired. To undo that, see Accepted in Review.',
      next: scope === 'shared' ? next?.command : null,
    }));
  return (
    <section class="card padded entry" aria-label={name}>
      <div class="top">
        {kind && <Badge>{inWords(kind)}</Badge>}
        {(score || fault) && <VerdictBadge verdict={score?.verdict ?? 'UNPARSEABLE_NOTE'} />}
        <Facts items={[SCOPES[scope], score?.acceptedAt && `accepted ${day(score.acceptedAt)}`]} />
        <span class="spacer" />
        {!fault && <Button onClick={() => setAsking(true)}>Expire</Button>}
      </div>
      <p class="note" dir="auto" title={path}>
        {fault ? `No agent gets ${path}: ${fault}.` : <Prose text={body} />}
      </p>
      {score && !fault && <Recurrence score={score} />}
      {asking && (
        <Dialog
          title="Expire this note?"
          onClose={() => setAsking(false)}
          confirm={{ label: 'Expire', busy: 'Expiring…', ready: true, danger: true, run: expire }}
        >
          <blockquote dir="auto">
            <Prose text={body} />
          </blockquote>
          <p class="muted">Agents will no longer get it. {scope === 'shared' && 'This deletes a file of the team.'}</p>
        </Dialog>
      )}
    </section>
  );
}

export const Notes = (): VNode => (
  <Sheet title="Notes" lead="What your agents are told when a session starts, and whether it has helped.">
    <Await view={useView('notes', {})}>
      {({ notes, warnings }) => (
        <>
          {notes.map((note) => (
            <NoteCard key={note.path} note={note} />
          ))}
          {!notes.length && (
            <Empty icon="notes" title="No notes yet">
              <p>A note is a preference of yours, or the remedy for a failure that keeps coming back.</p>
              <FindProposals />
            </Empty>
          )}
          <Warnings list={warnings} />
        </>
      )}
    </Await>
  </Sheet>
);
