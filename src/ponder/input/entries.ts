import { requireFormat } from '../../base/append-log.ts';
import { messageOf } from '../../base/errors.ts';
import { fields, isFields, number, tryParse } from '../../base/json.ts';
import { FORMAT } from '../vocabulary.ts';

/** Where an entry came from. */
export interface Place {
  source: string;
  line: number;
  /** Its number in a list, when it shares a line with others. */
  item?: number;
}

/** One unit, finding or delta as it was sent, not yet checked. */
export interface Entry {
  value: unknown;
  /** Why the text at this place is not JSON. */
  fault?: string;
  /** Worked out only for a message, because finding the lines of a JSON list means scanning it. */
  place(): Place;
}

/** The entries of values that never were text, numbered as lines. */
export const entriesOf = (values: unknown[], source: string): Entry[] =>
  values.map((value, index) => ({ value, place: () => ({ source, line: index + 1 }) }));

export const lineAt = (text: string, position: number): number => text.slice(0, position).split('\n').length;

const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\S|\n/g;

/** The strings and other characters of valid JSON, each with its line, from 0, and the number of brackets around it. */
function* tokensOf(json: string): Generator<{ text: string; line: number; depth: number }> {
  let line = 0;
  let depth = 0;
  for (const [text] of json.matchAll(JSON_TOKEN)) {
    if (text === ']' || text === '}') depth--;
    if (text === '\n') line++;
    else yield { text, line, depth };
    if (text === '[' || text === '{') depth++;
  }
}

/** The line, from 0, on which each item starts in the top-level list, or in the list under `key`. */
function itemLines(json: string, key: string | null): number[] {
  const lines: number[] = [];
  const itemDepth = key === null ? 1 : 2;
  let lastKey = '';
  let isInList = false;
  let expectsItem = false;
  for (const { text, line, depth } of tokensOf(json)) {
    if (expectsItem) lines.push(line);
    if (depth < itemDepth) {
      isInList = text === '[' && (key === null || lastKey === `"${key}"`);
      expectsItem = isInList;
      if (text.startsWith('"')) lastKey = text;
    } else expectsItem = isInList && depth === itemDepth && text === ',';
  }
  return lines;
}

function unpack(value: unknown, json: string, key: string, source: string, firstLine: number): Entry[] {
  const list = Array.isArray(value) ? value : fields(value)[key];
  if (!Array.isArray(list)) return [{ value, place: () => ({ source, line: firstLine }) }];
  requireFormat(source, number(fields(value).version), FORMAT);
  let lines: number[] | undefined;
  return list.map((item, index) => ({
    value: item,
    place() {
      lines ??= itemLines(json, list === value ? null : key);
      const line = lines[index] ?? 0;
      const shared = lines[index - 1] === line || lines[index + 1] === line;
      return { source, line: firstLine + line, ...(shared ? { item: index + 1 } : {}) };
    },
  }));
}

function faultIn(json: string, source: string, firstLine: number): Entry {
  let message = '';
  try {
    JSON.parse(json);
  } catch (error) {
    message = messageOf(error);
  }
  // V8 gives either a position or a few characters of the input. The characters serve only to find the line.
  const around = /, (?:\.\.\.)?"(.*)"(?:\.\.\.)? is not valid JSON$/s.exec(message)?.[1];
  const quoted = around ? json.indexOf(around) + Math.min(10, around.length) : json.trimEnd().length;
  const position = Number(/position (\d+)/.exec(message)?.[1] ?? quoted);
  const cause = message.replace(/(?: in JSON)? at position .*|, (?:\.\.\.)?".*/s, '');
  const fenced = json.trimStart().startsWith('```');
  return {
    value: undefined,
    fault: fenced ? 'it is a code fence. Send the JSON alone' : cause,
    place: () => ({ source, line: firstLine + (fenced ? 0 : lineAt(json, position) - 1) }),
  };
}

/** Past this many lines that are not JSON, the file is plainly something else. */
const MOST_FAULTS = 1000;

/**
 * The entries of a JSON list, of an object with such a list under `key`, of one object, or of JSON Lines whose
 * every line is any of those.
 */
export function parseEntries(text: string, key: string, source: string): Entry[] {
  const body = text.trimStart();
  if (!body) return [];
  const firstLine = lineAt(text, text.length - body.length);
  const whole = tryParse(body.trimEnd());
  if (whole !== undefined) return unpack(whole, body, key, source, firstLine);

  const lines = body.split('\n');
  const [first = ''] = lines;
  const opensDocument = tryParse(first) === undefined && /^\[|[[{]\s*$/.test(first);
  const isRecord = (line: string): boolean =>
    line.startsWith('{') ? isFields(tryParse(line)) : /^\s*(?:\{.*\}|\[.*\])\s*$/.test(line);
  if (opensDocument || !lines.some(isRecord)) return [faultIn(body, source, firstLine)];
  let faults = 0;
  return lines.flatMap((line, index) => {
    if (!line.trim() || faults >= MOST_FAULTS) return [];
    const value = tryParse(line.trim());
    if (value !== undefined) return unpack(value, line, key, source, firstLine + index);
    faults++;
    return faultIn(line, source, firstLine + index);
  });
}
