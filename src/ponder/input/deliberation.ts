import { requireFormat } from '../../base/append-log.ts';
import { failed } from '../../base/errors.ts';
import { type Fields, fields, isFields, number } from '../../base/json.ts';
import type { Argument, Deliberation } from '../model.ts';
import { FRACTION, oneOf, orNull, problemsOf, WORDS } from '../schemas.ts';
import { FORMAT, VOICES, type Voice } from '../vocabulary.ts';
import type { Entry } from './entries.ts';
import { type Complain, Intake } from './intake.ts';

const SPEECH = { perspective: oneOf(VOICES), argument: WORDS, confidence: orNull(FRACTION) };
const TOP_LEVEL = [...VOICES, 'question', 'perspectives', 'version'];

/** The three accepted shapes, as one list of `{perspective, argument, confidence}`. */
function speechesIn(given: Fields, intake: Intake): Fields[] {
  if ('perspective' in given || 'argument' in given) return [given];
  intake.ignoreOthers(given, TOP_LEVEL);
  const { perspectives } = given;
  const listedSpeeches = Array.isArray(perspectives) ? perspectives.map(fields) : [];
  const named = [...Object.entries(fields(perspectives)), ...VOICES.map((voice) => [voice, given[voice]] as const)];
  return listedSpeeches.concat(
    named.flatMap(([perspective, speech]) =>
      speech === undefined || speech === null
        ? []
        : { ...(isFields(speech) ? speech : { argument: speech }), perspective },
    ),
  );
}

/** Several entries are merged, so that each perspective can write a file of its own. */
export function takeDeliberation(entries: Entry[]): { deliberation: Deliberation; warnings: string[] } {
  const intake = new Intake('deliberation', entries);
  const deliberation: Deliberation = { question: null, skipped: false, why: null };
  const hear = (given: Fields, complain: Complain): void => {
    intake.ignoreOthers(given, [...Object.keys(SPEECH), 'question']);
    const { perspective, argument, confidence = null } = given;
    const voice = perspective as Voice;
    const problems = problemsOf({ perspective, argument, confidence }, SPEECH);
    if (problems.length)
      complain(problems.map((problem) => (VOICES.includes(voice) ? `${voice}: ${problem}` : problem)));
    else if (deliberation[voice]) complain(`${voice} speaks twice.`);
    else deliberation[voice] = { argument, confidence } as Argument;
  };

  intake.take((given, complain) => {
    requireFormat('The deliberation', number(given.version), FORMAT);
    if (given.question) {
      complain(problemsOf(given, { question: WORDS }));
      deliberation.question ??= given.question as string;
    }
    for (const speech of speechesIn(given, intake)) hear(speech, complain);
    return null;
  });
  if (!VOICES.some((voice) => deliberation[voice])) {
    const shape = `{"skeptic": {"argument": "…", "confidence": 0.8}, …}, with any of ${VOICES.join(', ')}`;
    throw failed('bad_input', `No perspective speaks in that input. Send ${shape}; or use --skip --why.`);
  }
  return { deliberation, warnings: intake.warnings };
}
