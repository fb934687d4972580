import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { SearchMatch } from '../../../history/search.ts';
import { counted } from '../../../inbox/wording.ts';
import { useView } from '../api.ts';
import { clientName } from '../format.ts';
import { useKeys } from '../keys.ts';
import { Await, Badge, Empty, Select, Sheet, Warnings } from '../parts/basics.tsx';
import { Quotes } from '../parts/evidence.tsx';
import { go, href, type Route, wholeOr } from '../route.ts';

const BATCH = 50;
const KINDS = { human: 'What you said', assistant: 'What an agent said', tool: 'What an agent ran' };
type Kind = keyof typeof KINDS;

const speakerOf = ({ kind, client }: Pick<SearchMatch, 'kind' | 'client'>): string =>
  ({ human: 'You', command: 'You', assistant: clientName(client), tool: 'Call' })[kind];

function Matches({ words, kind, limit, more }: { words: string; kind?: Kind; limit: number; more: string }): VNode {
  const view = useView('search', { words, kind, limit });
  // The shorter list stays while the longer is fetched.
  const latest = useRef(view);
  if (view.data || view.failure) latest.current = view;
  return (
    <Await view={latest.current}>
      {({ matches, total, sessions, searched, warnings }) => (
        <>
          <p class="muted" role="status">
            {total ? `${counted(total, 'match', 'matches')} in ${sessions} of` : 'No match in'}{' '}
            {counted(searched, 'session')}.
          </p>
          {total > 0 && (
            <Quotes
              items={matches.map((match) => ({ ...match, time: Date.parse(match.time) }))}
              total={total}
              first={matches.length}
              show={(match) => (
                <>
                  <span class="what" dir="auto">
                    {match.kind === 'tool' ? <code>{match.quote}</code> : match.quote}
                  </span>
                  <Badge tone={speakerOf(match) === 'You' ? 'accent' : 'plain'}>{speakerOf(match)}</Badge>
                </>
              )}
            />
          )}
          {total > matches.length && (
            <button type="button" class="more" onClick={() => go(more, true)}>
              Show more ({(total - matches.length).toLocaleString('en')} left)
            </button>
          )}
          <Warnings list={warnings} />
        </>
      )}
    </Await>
  );
}

export function Sessions({ route: { options } }: { route: Route }): VNode {
  const words = options.search?.trim() ?? '';
  const kind = Object.hasOwn(KINDS, options.kind ?? '') ? (options.kind as Kind) : undefined;
  const limit = wholeOr(options.limit, BATCH);
  const field = useRef<HTMLInputElement>(null);
  useKeys({ '/': () => field.current?.focus() });
  useLayoutEffect(() => {
    if (field.current) field.current.value = words;
  }, [words]);
  const search = (among: string | undefined): void =>
    go(href('sessions', null, { search: field.current?.value.trim(), kind: among }));
  return (
    <Sheet title="Sessions" lead="Search what was said and run in this project, newest first.">
      <form
        class="toolbar search"
        onSubmit={(event) => {
          event.preventDefault();
          search(kind);
        }}
      >
        <input
          ref={field}
          type="search"
          aria-label="Search the sessions"
          placeholder={'Words, or "a phrase"'}
          onKeyDown={(event) => event.key === 'Escape' && event.currentTarget.blur()}
        />
        <Select label="Among" value={kind} options={[['', 'Everything'], ...Object.entries(KINDS)]} onChange={search} />
        <button type="submit" class="button primary">
          Search
        </button>
      </form>
      {words ? (
        <Matches
          key={`${kind} ${words}`}
          words={words}
          kind={kind}
          limit={limit}
          more={href('sessions', null, { ...options, limit: `${limit + BATCH}` })}
        />
      ) : (
        <Empty icon="sessions" title="No search yet">
          <p>Each match opens into its conversation.</p>
        </Empty>
      )}
    </Sheet>
  );
}
