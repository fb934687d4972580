import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ListedNote } from '../../../inbox/notes.ts';
import { useView } from '../api.ts';
import { clientNames, day, inWords, quoted } from '../format.ts';
import { Await, Badge, Button, Callout, Command, Empty, Facts, Sheet, Warnings } from '../parts/basics.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { FindProposals } from '../parts/proposal.tsx';
import { Prose } from '../parts/prose.tsx';
import { Recurrence, SCOPES, VerdictBadge } from '../parts/score.tsx';
import { perform } from '../perform.ts';

function ExpireDialog({ note, onClose }: { note: ListedNote; onClose(): void }): VNode {
  const { path, seen, body, kind, scope, guards } = note;
  const run = (): Promise<void> =>
    perform('memory-expire', { id: path, seen }, () => ({
      text: `The note ${quoted(body)} has expired.`,
      undone: { text: `The note ${quoted(body)} is back.` },
    }));
  return (
    <Dialog
      title="Expire this note?"
      onClose={onClose}
      confirm={{ label: 'Expire', busy: 'Expiring…', ready: true, danger: true, run }}
    >
      <blockquote dir="auto">
        <Prose text={body} />
      </blockquote>
      <p class="muted">
        Sessions will no longer start with it. {kind === 'guard' && 'Its guard ends with it. '}
        {guards.length > 0 && 'Its guard stays in force, and gives these words when it acts. '}
        {scope === 'shared' && 'This changes files of the team.'}
      </p>
    </Dialog>
  );
}

function NoteCard({ note }: { note: ListedNote }): VNode {
  const { path, name, body, kind, fault, scope, score, toldTo, notTold } = note;
  // The dialog keeps the note as it was when the person asked.
  const [asked, setAsked] = useState<ListedNote | null>(null);
  return (
    <section class="card padded entry" aria-label={name}>
      <div class="top">
        <Badge>{inWords(kind)}</Badge>
        {notTold && <Badge tone="warn">Not told</Badge>}
        {(score || fault) && <VerdictBadge verdict={score?.verdict ?? 'UNPARSEABLE_NOTE'} />}
        <Facts items={[SCOPES[scope], score?.acceptedAt && `accepted ${day(score.acceptedAt)}`]} />
        {!fault && <Button onClick={() => setAsked(note)}>Expire</Button>}
      </div>
      <p class="note" dir="auto" title={path}>
        {fault ? path : <Prose text={body} />}
      </p>
      <p class="muted">{notTold ? `No agent gets it: ${notTold.why}.` : `Told to ${clientNames(toldTo)}.`}</p>
      {score && !fault && <Recurrence score={score} />}
      {asked && <ExpireDialog note={asked} onClose={() => setAsked(null)} />}
    </section>
  );
}

export const Notes = (): VNode => (
  <Sheet title="Notes" lead="What your agents are told when a session starts, and whether it has helped.">
    <Await view={useView('notes', {})}>
      {({ notes, remarks, warnings }) => (
        <>
          {remarks.map(({ text, command }) => (
            <Callout key={text} tone="warn">
              <p>{text}</p>
              {command && <Command text={command} />}
            </Callout>
          ))}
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
