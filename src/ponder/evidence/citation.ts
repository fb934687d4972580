/** `:12`, `:12-30`, `:12-30,41`, `:12:5` or `#L12-L30`, at the end of a path. */
const LINES = /(?::|#(?=L))(L?\d{1,9}(?: ?[-–] ?L?\d{1,9})?(?:, ?\d{1,9}(?: ?[-–] ?\d{1,9})?){0,20})(?::\d+)?$/;

export interface Citation {
  path: string;
  /** Empty for a whole file or folder. */
  ranges: { from: number; to: number }[];
}

export function parseCitation(evidence: string): Citation {
  const text = evidence.trim();
  const match = LINES.exec(text);
  const ranges = (match?.[1]?.split(',') ?? []).map((range) => {
    const [from = 0, to = from] = (range.match(/\d+/g) ?? []).map(Number);
    return { from, to };
  });
  return { path: text.slice(0, match?.index), ranges };
}

/** The file of a unit's path, without its lines or the name of something in it: `a.ts#total`, `a.py::test_b`. */
export const fileOf = (path: string): string => parseCitation(path).path.replace(/(?<=\.\w+)(?:#|::?)[^/]*$/, '');
