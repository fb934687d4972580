import { decodeText } from '../../base/encoding.ts';
import type { Installation } from '../installation.ts';
import { saveEdit } from '../saving.ts';
import { handedBack } from './adoption.ts';
import { SIGNATURE } from './compile.ts';
import { isHandEdit } from './edits.ts';
import { isOnlyCopy, lostSource, personsPart } from './lost-source.ts';
import { IMPORTED } from './placement.ts';

export const IMPORT_LINE = `@${IMPORTED}`;

/** Makes a generated file the person's again, or removes it if they never had one. `whole` is the compiled text. */
export function giveBack(installation: Installation, name: string, whole: string): void {
  const { draft } = installation;
  const why = { what: 'your own instructions' };
  const current = draft.text(name);
  const theirs = handedBack(installation, name);
  const theirText = theirs ? decodeText(theirs) : '';
  if (current === null || current === theirText) {
    draft.write(name, theirs, why);
    return;
  }
  if (current.includes(SIGNATURE) && isOnlyCopy(installation, current, whole)) {
    draft.replace(name, `${personsPart(current)}\n`, why);
    draft.warn(`${lostSource(installation)} is missing, so ${name} keeps the text that was compiled from it.`);
    return;
  }
  // Its own text may now be only in the file that it imports.
  if (!theirs && current.startsWith(IMPORT_LINE) && lostSource(installation) && personsPart(draft.text(IMPORTED) ?? ''))
    return;
  const generated = [whole, `${IMPORT_LINE}\n`].find((text) =>
    text === whole ? current.includes(text) : current.startsWith(text),
  );
  if (generated) {
    const at = current.indexOf(generated);
    draft.write(
      name,
      handedBack(installation, name, [current.slice(0, at), current.slice(at + generated.length)]),
      why,
    );
  } else if (current.includes(SIGNATURE)) {
    if (isHandEdit(installation, name, current, whole)) saveEdit(draft, name, '');
    draft.write(name, theirs, why);
  } else if (!current.includes(theirText.trim())) {
    // They have written the file anew.
    draft.write(name, handedBack(installation, name, ['', current]), why);
  }
}
