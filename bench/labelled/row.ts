import type { LabelledProject } from './project.ts';

/** A share, which is added up over the histories. Without `of`, a plain count. */
export interface Figure {
  name: string;
  count: number;
  of?: number;
  /** The cases behind it that are worth a look, one a line. `--cases` prints them. */
  cases?: string[];
}

/** One thing that is measured. It gives no figures for a history that lacks its labels. */
export interface Row {
  title: string;
  measure(project: LabelledProject): Figure[] | Promise<Figure[]>;
}

/** The part of `NAME.messages.json` that sorts messages. Each entry is a place. */
export interface MessageLabels {
  corrections: string[];
  unsure: string[];
  machine: string[];
}

/** A proposal or finding of the first release, as `NAME.findings.json` judges it. */
export interface Judged {
  at: string[];
  verdict: string;
  why: string;
}
