import type { VNode } from 'preact';
import type { ListedNote, Score } from '../../../inbox/notes.ts';
import { counted } from '../../../inbox/wording.ts';
import { percent } from '../format.ts';
import { Badge, type Tone } from './basics.tsx';

const VERDICTS: Record<Score['verdict'], [Tone, string]> = {
  PERSISTING: ['bad', 'Persisting'],
  UNPARSEABLE_NOTE: ['bad', 'Unreadable'],
  RESOLVED: ['good', 'Resolved'],
  MECHANIZED: ['good', 'Mechanized'],
  DORMANT: ['plain', 'Dormant'],
  INSUFFICIENT_DATA: ['plain', 'Too early to say'],
  SIGNATURE_UNVERIFIABLE: ['plain', 'Not measurable'],
};

export const SCOPES: Record<ListedNote['scope'], string> = {
  project: 'For this project',
  shared: 'For the team',
  global: 'For all your projects',
};

export const VerdictBadge = ({ verdict }: Pick<Score, 'verdict'>): VNode => (
  <Badge tone={VERDICTS[verdict][0]}>{VERDICTS[verdict][1]}</Badge>
);

/** The share of sessions in which it happened, before and after it was accepted. */
export function Recurrence({ score: { before, after, advice, verdict } }: { score: Score }): VNode {
  const rows = [['Before', before] as const, ['After', after] as const];
  return (
    <div class="recurrence">
      {before.n + after.n > 0 && (
        <dl>
          {rows.map(([label, { k, n }]) => (
            <div key={label} class={label === 'After' ? VERDICTS[verdict][0] : ''}>
              <dt>{label}</dt>
              <dd>
                <span class="meter">
                  <i style={{ width: percent(n && k / n) }} />
                </span>
                {n ? `${k} of ${counted(n, 'session')}` : 'no sessions'}
              </dd>
            </div>
          ))}
        </dl>
      )}
      <p class="muted">{advice}</p>
    </div>
  );
}
