import { shortHash } from '../base/hash.ts';
import type { Place } from '../base/locations.ts';
import { redact } from '../base/redact.ts';
import { clip, oneLine } from '../base/text.ts';
import type { Project } from '../git/project.ts';
import { type InstructionFile, instructionFiles } from './files.ts';
import { type Passage, passagesIn, scopeIn } from './markdown.ts';

const RULE_CHARACTERS = 600;
const SHORT_LEAD = 40;
/** What reins itself compiles into instruction files: its own advice, and the notes that it already has. */
const OWN_SECTIONS = /^(?:reins|Shared notes)$/;

/** One piece of an instruction file, as findings and guards cite it. */
export interface Citation {
  /** Depends on the words alone, so it survives edits elsewhere in the file. */
  id: string;
  text: string;
  file: string;
  line: number;
}

export interface WrittenRule extends Citation {
  passage: Passage;
  source: InstructionFile;
  /** The globs that its file is limited to. Empty for a file that is loaded only on request. */
  paths?: string[];
}

export interface Rulebook {
  /** Every passage, in the order of the files. Most only describe something. */
  rules: WrittenRule[];
  files: InstructionFile[];
  /** The instruction files that could not be read, or not all of them. */
  warnings: string[];
}

export const citationId = (words: string): string => `R-${shortHash(words.toLowerCase(), 6)}`;

export const citationOf = ({ id, text, file, line }: Citation): Citation => ({ id, text, file, line });

/** A line of code means nothing without the words that introduce it, and an item under "Do not:" means the opposite. */
function wordsOf({ form, text, lead, code = [] }: Passage): string {
  const isTurned =
    lead && lead.text.length <= SHORT_LEAD && /\b(?:never|not|don'?ts?|forbidden|avoid)\b/i.test(lead.text);
  let introduction = form === 'code' || isTurned ? lead : undefined;
  while (introduction?.form === 'comment' && introduction.lead) introduction = introduction.lead;
  const opening = introduction?.form === 'heading' ? introduction.text.replace(/:?$/, ':') : introduction?.text;
  return oneLine([opening, text, ...code].filter(Boolean).join(' '));
}

function rulesIn(source: InstructionFile): WrittenRule[] {
  const paths = scopeIn(source.text);
  return passagesIn(redact(source.text))
    .filter(({ headings }) => !OWN_SECTIONS.test(headings.at(-1) ?? ''))
    .map((passage) => {
      const words = wordsOf(passage);
      return {
        id: citationId(words),
        text: clip(words, RULE_CHARACTERS),
        file: source.name,
        line: passage.line,
        passage,
        source,
        paths,
      };
    });
}

/** What is written in every instruction file that a client loads in this checkout. */
export async function readRules(root: string | null, place: Place): Promise<Rulebook> {
  const { files, warnings } = root ? await instructionFiles(root, place) : { files: [], warnings: [] };
  return { rules: files.flatMap(rulesIn), files, warnings };
}

/** For the project that reins runs in, the rules are those of the checkout that it runs in. */
export const checkoutOf = (project: Project, here: Project): Project => (project.name === here.name ? here : project);

/** The project's own prose, each piece once. */
export function citationsIn({ rules }: Rulebook): Citation[] {
  const prose = rules.filter(({ passage, source }) => passage.form === 'prose' && !source.personal);
  const seen = new Set<string>();
  return prose.filter(({ id }) => !seen.has(id) && seen.add(id)).map(citationOf);
}
