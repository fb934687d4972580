import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Reviewed } from '../../../../inbox/proposals.ts';
import { quoted } from '../../format.ts';
import { Button } from '../../parts/basics.tsx';
import { focusDetail } from '../../parts/split.tsx';
import { notice, perform } from '../../perform.ts';
import { go, href, route } from '../../route.ts';

type Scope = Reviewed['scopes'][number];

const SCOPES: Record<Scope, { label: string; reach: string }> = {
  global: { label: 'Global', reach: ' for all your projects' },
  project: { label: 'This project only', reach: ' for this project only' },
  team: { label: 'Team', reach: ' for the team' },
};

export interface Place {
  proposal: Reviewed;
  /** The ids of the others in its list, from the next one round to the one before. */
  following: string[];
}

/** What a notice calls it. */
export function nameOf({ rule, action, description, body }: Reviewed): string {
  if (rule) return `guard ${quoted(description ?? body)}`;
  return `${action === 'expire' ? 'expiry of' : 'note'} ${quoted(body)}`;
}

interface Draft {
  mode: 'edit' | 'reject';
  text: string;
}

/** What the person has typed and not sent, by proposal. It waits while they look at another. */
const drafts = new Map<string, Draft>();

interface WordingProps {
  label: string;
  draft: Draft;
  onSubmit(): void;
  onCancel(): void;
  /** The other ways to accept it. */
  scopes: VNode | false;
}

function Wording({ label, draft, onSubmit, onCancel, scopes }: WordingProps): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.setSelectionRange(draft.text.length, draft.text.length);
  }, [draft]);
  function onKeyDown(event: KeyboardEvent): void {
    const confirms = event.key === 'Enter' && !event.shiftKey && event.target === field.current;
    if (event.isComposing || !(confirms || event.key === 'Escape')) return;
    event.preventDefault();
    if (confirms) onSubmit();
    else onCancel();
  }
  return (
    <fieldset class="wording" aria-label={draft.mode === 'edit' ? 'Edit' : 'Reject'} onKeyDown={onKeyDown}>
      <label>
        {label}
        <textarea
          ref={field}
          rows={draft.mode === 'edit' ? 3 : 1}
          maxLength={8000}
          defaultValue={draft.text}
          onInput={(event) => (draft.text = event.currentTarget.value)}
        />
      </label>
      <Button kind="primary" onClick={onSubmit}>
        {draft.mode === 'edit' ? 'Accept' : 'Reject'}
      </Button>
      <Button onClick={onCancel}>Cancel</Button>
      <span class="spacer" />
      {scopes}
      <span class="muted keys">Enter confirms, Shift+Enter starts a line, Esc cancels</span>
    </fieldset>
  );
}

export function Decide({ proposal, following }: Place): VNode {
  const { id, seen, body, rule, action, scopes } = proposal;
  const [draft, setDraft] = useState(drafts.get(id));

  function moveOn(
    decided: Reviewed,
    text: string,
    gone: unknown[] = [],
  ): { text: string; undone: { text: string; place: string } } {
    drafts.delete(id);
    const next = following.find((other) => !gone.includes(other));
    if (route.value.view === 'review') go(href('review', next), true);
    return { text, undone: { text: `The ${nameOf(decided)} waits again.`, place: href('review', id) } };
  }
  function accept(scope?: Scope): void {
    const worded = { ...proposal, body: draft ? draft.text.trim() : body };
    if (!worded.body) return;
    void perform('review-accept', { id, seen, scope, body: worded.body === body ? undefined : worded.body }, () =>
      moveOn(worded, `Accepted the ${nameOf(worded)}${scope ? SCOPES[scope].reach : ''}.`),
    );
  }
  const reject = (): Promise<void> =>
    perform('review-reject', { id, seen, reason: draft?.text.trim() || undefined }, ({ withdrawn }) => {
      const gone = Array.isArray(withdrawn) ? withdrawn : [];
      const rest = gone.length ? ', along with its guard. Neither will' : '. It will not';
      return moveOn(proposal, `Rejected the ${nameOf(proposal)}${rest} be proposed again.`, gone);
    });
  function begin(begun: Draft): void {
    // The last decision's notice would cover the box. `u` still undoes it.
    notice.value = null;
    drafts.set(id, begun);
    setDraft(begun);
  }
  function cancel(): void {
    drafts.delete(id);
    setDraft(undefined);
    focusDetail();
  }

  const elsewhere = scopes.length > 0 && draft?.mode !== 'reject' && (
    <fieldset class="scopes" aria-label="Accept as">
      <span aria-hidden="true">Accept as</span>
      {scopes.map((scope) => (
        <Button
          key={scope}
          decides={!draft}
          kind="quiet"
          shortcut={draft ? undefined : scope[0]}
          onClick={() => accept(scope)}
        >
          {SCOPES[scope].label}
        </Button>
      ))}
    </fieldset>
  );
  if (draft) {
    const edited = rule ? 'The reason that the agent is given' : 'The note, in your own words';
    return (
      <Wording
        label={draft.mode === 'edit' ? edited : 'Why? You may leave this empty.'}
        draft={draft}
        onSubmit={draft.mode === 'edit' ? () => accept() : reject}
        onCancel={cancel}
        scopes={elsewhere}
      />
    );
  }
  return (
    <>
      <Button decides kind="primary" shortcut="a" onClick={() => accept()}>
        Accept
      </Button>
      {action !== 'expire' && (
        <Button shortcut="e" onClick={() => begin({ mode: 'edit', text: body })}>
          Edit
        </Button>
      )}
      <Button shortcut="r" onClick={() => begin({ mode: 'reject', text: '' })}>
        Reject
      </Button>
      {following[0] && (
        <Button shortcut="s" onClick={() => go(href('review', following[0]), true)}>
          Skip
        </Button>
      )}
      <span class="spacer" />
      {elsewhere}
    </>
  );
}
