import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ChangedFile } from '../../../inbox/change.ts';
import { counted } from '../../../inbox/wording.ts';
import { useView } from '../api.ts';
import { shortCommit } from '../format.ts';
import { Await, Facts, Section } from './basics.tsx';

const LINES: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk' };

/** An override of direction can make code read as other code, so it is shown as its number. */
const visible = (line: string): string =>
  line.replace(/[\u202a-\u202e\u2066-\u2069]/g, (mark) => `<U+${mark.charCodeAt(0).toString(16).toUpperCase()}>`);

interface Props {
  commit: string;
  file: ChangedFile;
}

const Patch = ({ commit, file: { path, from } }: Props): VNode => (
  <Await view={useView('patch', { commit, path, from })}>
    {({ patch, cut }) => (
      <pre class="patch">
        {patch.split('\n').map((line, at) => (
          <span key={at} class={LINES[line.charAt(0)]}>
            {visible(line)}
          </span>
        ))}
        {!patch && <span class="hunk">No line has changed.</span>}
        {cut && <span class="hunk">The rest is too long to show here. Use git diff.</span>}
      </pre>
    )}
  </Await>
);

function FileView({ commit, file }: Props): VNode {
  const { path, added, removed, facts } = file;
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span class="what">
          <code>{visible(path)}</code>
          <span class="muted">
            <Facts items={facts.map(visible)} />
          </span>
        </span>
        <span class="churn">
          {added === null ? (
            'binary'
          ) : (
            <>
              <ins>+{added}</ins> <del>−{removed}</del>
            </>
          )}
        </span>
      </summary>
      {open && <Patch commit={commit} file={file} />}
    </details>
  );
}

export const ChangeView = ({ commit, ahead }: { commit: string; ahead: number }): VNode => (
  <Await view={useView('change', { commit })}>
    {({ commits, files, moreFiles }) => (
      <Section title="Change" aside={`${counted(ahead, 'commit')}, ${counted(files.length + moreFiles, 'file')}`}>
        <ul class="commits">
          {commits.map((one) => (
            <li key={one.commit}>
              <code>{shortCommit(one.commit)}</code> <span dir="auto">{one.subject}</span>
            </li>
          ))}
          {ahead > commits.length && <li class="muted">and {ahead - commits.length} more</li>}
        </ul>
        {files.length > 0 && (
          <div class="quotes">
            {files.map((file) => (
              <FileView key={file.path} commit={commit} file={file} />
            ))}
          </div>
        )}
        {moreFiles > 0 && <p class="muted">And {counted(moreFiles, 'more file')}. Use git diff.</p>}
      </Section>
    )}
  </Await>
);
