import type { VNode } from 'preact';
import type { Reviewed } from '../../../inbox/proposals.ts';
import { counted } from '../../../inbox/wording.ts';
import { inWords } from '../format.ts';
import { perform, working } from '../perform.ts';
import { go, href } from '../route.ts';
import { useSignal } from '../signal.ts';
import { Badge, Button } from './basics.tsx';

export const KindBadge = ({ kind }: Pick<Reviewed, 'kind'>): VNode => (
  <Badge tone={kind === 'guard' ? 'accent' : 'plain'}>{inWords(kind)}</Badge>
);

export function FindProposals(): VNode {
  const find = (): Promise<void> =>
    perform('dream', {}, ({ proposals, guards }) => {
      const found = [proposals, guards].flat().length;
      go(href('review'));
      return { text: found ? `Found ${counted(found, 'new proposal')}.` : 'History has nothing new to propose.' };
    });
  return (
    <Button kind="primary" onClick={find}>
      {useSignal(working) === 'dream' ? 'Reading history…' : 'Look for proposals'}
    </Button>
  );
}
