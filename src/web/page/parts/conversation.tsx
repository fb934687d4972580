import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Conversation as Data, Turn } from '../../../inbox/conversation.ts';
import { counted } from '../../../inbox/wording.ts';
import { useView } from '../api.ts';
import { capitalised, clientName } from '../format.ts';
import { Await, Command } from './basics.tsx';

const STEP = 10;

function TurnView({ turn, client }: { turn: Turn; client: string }): VNode {
  const { kind, label, line, text, detail, failed, cited } = turn;
  const spoken = kind === 'human' || kind === 'assistant';
  const who = label
    .replace(/^person/, 'you')
    .replace('the person', 'you')
    .replace(/^agent$/, clientName(client));
  return (
    <li class={`turn ${kind} ${cited ? 'cited' : ''} ${failed ? 'failed' : ''}`}>
      <div class="who">
        <b>{kind === 'tool' ? label : capitalised(who)}</b>
        {cited && <span class="evidence">Evidence</span>}
        <span class="line">line {line}</span>
      </div>
      {text && (spoken ? <p dir="auto">{text}</p> : <code>{text}</code>)}
      {detail &&
        (cited || failed ? (
          <pre>{detail}</pre>
        ) : (
          <details>
            <summary>{counted(detail.split('\n').length, 'line')}</summary>
            <pre>{detail}</pre>
          </details>
        ))}
    </li>
  );
}

interface Props {
  session: string;
  /** The kept quotes, which are all there is once the client has deleted the transcript. */
  evidence: { file: string; line: number; quote: string }[];
}

/** The turns around some evidence, with more on request. */
export function Conversation({ session, evidence }: Props): VNode {
  const [reach, setReach] = useState({ before: 3, after: 2 });
  const view = useView('conversation', {
    session,
    file: evidence[0]?.file,
    lines: evidence.map(({ line }) => line),
    ...reach,
  });
  // The shorter passage stays while the longer is fetched, and the focus with it.
  const latest = useRef<Data | undefined>(undefined);
  latest.current = view.data ?? latest.current;
  if (view.failure && !latest.current)
    return (
      <div class="conversation gone">
        <p class="muted">The conversation cannot be shown. {view.failure.detail} These quotes were kept:</p>
        {evidence.map(({ line, quote }, at) => (
          <blockquote key={at} dir="auto" title={`line ${line}`}>
            {quote}
          </blockquote>
        ))}
      </div>
    );
  const more = (side: 'before' | 'after', left: number, word: string): VNode | false =>
    left > 0 && (
      <button type="button" class="more" onClick={() => setReach({ ...reach, [side]: reach[side] + STEP })}>
        Show {word} ({left.toLocaleString('en')})
      </button>
    );
  return (
    <Await view={{ data: latest.current }}>
      {({ turns, earlier, later, client, model }) => (
        <div class="conversation">
          {more('before', earlier, 'earlier')}
          <ol>
            {turns.map((turn, at) => (
              <TurnView key={earlier + at} turn={turn} client={client} />
            ))}
          </ol>
          {more('after', later, 'later')}
          <footer>
            <span>{[clientName(client), model].filter(Boolean).join(', ')}</span>
            {/^[\w-]+$/.test(session) && <Command text={`reins sessions show ${session}`} />}
          </footer>
        </div>
      )}
    </Await>
  );
}
