import type { VNode } from 'preact';
import type { DismissedMistake } from '../../../../inbox/mistakes.ts';
import { useView } from '../../api.ts';
import { inWords, moment, quoted } from '../../format.ts';
import { Await, Badge, Button, Empty, Facts, Sheet, Warnings } from '../../parts/basics.tsx';
import { Prose } from '../../parts/prose.tsx';
import { perform } from '../../perform.ts';
import { href } from '../../route.ts';

function Card({ mistake: { id, at, seen, title, category, time } }: { mistake: DismissedMistake }): VNode {
  const restore = (): Promise<void> =>
    perform('mistake-restore', { id, at, seen }, () => ({ text: `Brought back ${quoted(title)}.` }));
  return (
    <section class="card padded entry">
      <div class="top">
        <Badge>{inWords(category)}</Badge>
        <Facts items={[at ? 'One occurrence' : 'Every occurrence', `dismissed ${moment(time)}`]} />
        <Button decides onClick={restore}>
          Bring back
        </Button>
      </div>
      <p dir="auto">
        <Prose text={title} />
      </p>
    </section>
  );
}

export const Dismissed = (): VNode => (
  <Sheet title="Dismissed mistakes" lead={<a href={href('mistakes')}>Back to the mistakes</a>}>
    <Await view={useView('dismissed', {})}>
      {({ dismissed, warnings }) => (
        <>
          {dismissed.map((mistake) => (
            <Card key={`${mistake.id} ${mistake.at}`} mistake={mistake} />
          ))}
          {!dismissed.length && (
            <Empty icon="mistakes" title="Nothing is dismissed">
              <p>What you mark as no mistake leaves the list and the trend, and can be brought back from here.</p>
            </Empty>
          )}
          <Warnings list={warnings} />
        </>
      )}
    </Await>
  </Sheet>
);
