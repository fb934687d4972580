import type { Context } from '../base/context.ts';
import type { Outcome } from '../base/operation.ts';
import { findDraft } from './drafts.ts';
import { fileIssue, type Preview, previewOf, previewText, submitCommand } from './filing.ts';
import { requireRepository, settingsFor } from './settings.ts';

interface Input {
  draft: string;
  repo?: string;
  dryRun: boolean;
  retry: boolean;
  yes: boolean;
}

interface Result extends Outcome {
  draft: string;
  preview: Preview;
  /** The issue's address; null if it was not filed. */
  issue: string | null;
}

export async function run(input: Input, context: Context): Promise<Result> {
  const { warnings, ...settings } = await settingsFor(context, input);
  const repo = requireRepository(settings.repo);
  const draft = findDraft(context, input.draft);
  const preview = await previewOf(context, draft, repo, input.retry);
  const issue = input.dryRun ? null : await fileIssue(context, draft, preview, input);
  return {
    draft: draft.path,
    preview,
    issue,
    warnings,
    next: input.dryRun ? submitCommand(draft, preview.repo) : null,
  };
}

export function render({ draft, preview, issue }: Result, _: unknown, { dryRun, yes }: Input): string {
  const outcome = issue ? `Filed: ${issue}` : `Nothing was filed. The draft is at ${draft}`;
  // Otherwise the person has just read it, above the question.
  return dryRun || yes ? `${previewText(preview)}\n\n${outcome}` : outcome;
}
