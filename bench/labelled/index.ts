import { readdirSync } from 'node:fs';
import { corrections } from './corrections.ts';
import { failureNotes } from './failure-notes.ts';
import { seriousFindings } from './findings.ts';
import { lessonsByCode, lessonsToRead } from './lessons.ts';
import { machineText } from './machine-text.ts';
import { type Folders, LabelledProject } from './project.ts';
import type { Figure, Row } from './row.ts';

const ROWS: Record<string, Row> = {
  findings: seriousFindings,
  'failure-notes': failureNotes,
  lessons: lessonsByCode,
  reading: lessonsToRead,
  corrections,
  'machine-text': machineText,
};

export interface Choice {
  /** The histories' names. The default is all that have labels. */
  only?: string[];
  rows?: string[];
  cases?: boolean;
}

function rowNamed(name: string): Row {
  const row = ROWS[name];
  if (!row) throw new Error(`There is no row "${name}". Choose from: ${Object.keys(ROWS).join(', ')}`);
  return row;
}

function labelledNames(folder: string): string[] {
  const files = readdirSync(folder).filter((file) => file.endsWith('.json'));
  return [...new Set(files.map((file) => file.slice(0, file.indexOf('.'))))];
}

function print(history: string, { name, count, of }: Figure): void {
  const share = of ? ` (${(count / of).toFixed(2)})` : '';
  console.log(`  ${history.padEnd(12)}${name.padEnd(44)}${count}${of === undefined ? '' : ` of ${of}`}${share}`);
}

function totalsOf(figures: Figure[]): Figure[] {
  const totals = new Map<string, Figure>();
  for (const { name, count, of } of figures) {
    const sum = totals.get(name) ?? { count: 0, of: 0 };
    totals.set(name, { name, count: sum.count + count, of: of === undefined ? undefined : (sum.of ?? 0) + of });
  }
  return [...totals.values()];
}

async function score(row: Row, projects: LabelledProject[], withCases: boolean): Promise<void> {
  console.log(`${row.title}, on model-labelled real history`);
  const all: Figure[] = [];
  for (const project of projects) {
    for (const figure of await row.measure(project)) {
      all.push(figure);
      print(project.name, figure);
      if (withCases) for (const line of figure.cases ?? []) console.log(`      ${line}`);
    }
  }
  if (projects.length > 1) for (const total of totalsOf(all)) print('together', total);
}

/** Scores reins on real histories against their labels. The histories are only read. */
export async function benchLabelled(folders: Folders, { only, rows, cases = false }: Choice): Promise<void> {
  const projects = (only ?? labelledNames(folders.labels)).map((name) => new LabelledProject(name, folders));
  for (const row of (rows ?? Object.keys(ROWS)).map(rowNamed)) await score(row, projects, cases);
}
