import { decodeText, encodingFault } from '../../base/encoding.ts';
import { failed } from '../../base/errors.ts';
import { exactText, lineEndOf } from '../../base/exact-text.ts';
import { PATHS } from '../../config/ownership.ts';
import { withoutBlock } from '../edit/block.ts';
import type { Installation } from '../installation.ts';

// An adopted file's text becomes a marked section of the first source, where people go on editing it. Its bytes are
// kept too, so that a section that nobody changed is handed back exactly.

const sectionPattern = (name: string): RegExp =>
  new RegExp(
    `(?:\\r?\\n)?<!-- reins:adopted (${name}) -->\\r?\\n([\\s\\S]*?)<!-- reins:end of \\1 -->(?:\\r?\\n)?`,
    'g',
  );

const sectionOf = (name: string): RegExp => sectionPattern(name.replaceAll('.', '\\.'));

const copyOf = (name: string): string => `${PATHS.adopted}/${name}.txt`;

const withLastLineEnd = (text: string): string => (text && !text.endsWith('\n') ? `${text}\n` : text);

export function splitAdopted(source: string): { sections: Map<string, string>; rest: string } {
  const pattern = sectionPattern('\\S+');
  const sections = new Map([...source.matchAll(pattern)].map(([, name = '', text = '']) => [name, text]));
  return { sections, rest: source.replace(pattern, '\n') };
}

/** Returns false for a file that held nothing but our block. */
export function adopt({ draft, layout }: Installation, name: string): boolean {
  const { text, encode } = exactText(draft.bytes(name) as Buffer);
  const own = withoutBlock(text, 'html', name);
  if (own === null) return false;
  const words = decodeText(encode(own));
  const fault = encodingFault(words);
  if (fault) throw failed('bad_encoding', `${name}: ${fault}`);
  const [source = PATHS.instructions] = layout.sources;
  if (![source, copyOf(name)].every((path) => draft.reaches(path)))
    throw failed(
      'bad_link',
      `${name} cannot be adopted, because ${source} or ${PATHS.adopted} links out of the project.`,
    );
  const current = (draft.exact(source) ?? '').replace(sectionOf(name), '');
  const section = `\n<!-- reins:adopted ${name} -->\n${withLastLineEnd(words)}<!-- reins:end of ${name} -->\n`;
  draft.write(copyOf(name), encode(own), { what: `${name} as it was` });
  draft.edit(source, current + section.replaceAll('\n', lineEndOf(current)), { what: `adopts the text of ${name}` });
  return true;
}

export const sourceHolding = ({ draft, layout }: Installation, name: string): string | undefined =>
  layout.sources.find((path) => sectionOf(name).test(draft.text(path) ?? ''));

export const adoptedText = ({ draft }: Installation, name: string): string => draft.text(copyOf(name)) ?? '';

export const isAdopted = (installation: Installation, name: string): boolean =>
  installation.draft.bytes(copyOf(name)) !== null || sourceHolding(installation, name) !== undefined;

/** Whether the file still holds just the text that was adopted from it, with or without a block of ours. */
export function isAsAdopted({ draft }: Installation, name: string): boolean {
  const [copy, text] = [draft.exact(copyOf(name)), draft.exact(name)];
  return copy !== null && text !== null && copy === withoutBlock(text, 'html', name);
}

/**
 * What the person's file would be now, with the text that they added around the generated one. Null if there was
 * none.
 */
export function handedBack(installation: Installation, name: string, [before, after] = ['', '']): Buffer | null {
  const { draft } = installation;
  const original = draft.bytes(copyOf(name));
  const section = splitAdopted(draft.text(sourceHolding(installation, name) ?? copyOf(name)) ?? '').sections.get(name);
  const was = original ? withLastLineEnd(decodeText(original)) : '';
  const now = before + (section ?? was) + after;
  if (now === was) return original;
  const { text, encode } = exactText(original ?? Buffer.alloc(0));
  return encode(now.replaceAll('\n', lineEndOf(text)));
}

/** Call it after the file has been handed back. */
export function release(installation: Installation, name: string): void {
  const { draft } = installation;
  const source = sourceHolding(installation, name);
  const why = { what: `hands back the text of ${name}` };
  if (source)
    draft.edit(
      source,
      (draft.exact(source) as string).replace(sectionOf(name), (section, ...rest) => {
        const [offset, whole] = rest.slice(-2) as [number, string];
        const joinsLines = offset > 0 && whole[offset - 1] !== '\n' && offset + section.length < whole.length;
        return joinsLines ? lineEndOf(whole) : '';
      }),
      why,
    );
  draft.write(copyOf(name), null, why);
}
