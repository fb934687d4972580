import * as v from 'valibot';
import type { Context } from '../base/context.ts';
import { failed } from '../base/errors.ts';
import { string, tryParse } from '../base/json.ts';
import type { RulesReport } from '../guards/written/report.ts';
import { run as search } from '../history/search.ts';
import { changeOf, patchOf } from '../inbox/change.ts';
import { conversationAround } from '../inbox/conversation.ts';
import { listGuards } from '../inbox/guards.ts';
import type { Inbox } from '../inbox/inbox.ts';
import { detailOf, listDismissed, lookBack, mistakeStamp, type Retrospect, summaryOf } from '../inbox/mistakes.ts';
import { listNotes } from '../inbox/notes.ts';
import { listProposals, proposalsHere } from '../inbox/proposals.ts';
import { listedRules } from '../inbox/rules.ts';
import { detailedTasks, dropPreview } from '../inbox/task-detail.ts';
import { trendOf } from '../inbox/trend.ts';
import { RECENT_DAYS } from '../inbox/wording.ts';
import { loadAudits } from '../ponder/index.ts';
import { Refusal } from './admission.ts';
import { command } from './command.ts';
import { commit, days, parsed, upTo, words } from './input.ts';
import { pulseOf } from './pulse.ts';

// All that the page can read. Nothing here decides anything.

function view<Entries extends v.ObjectEntries, Data extends object>(
  entries: Entries,
  read: (input: v.InferOutput<v.StrictObjectSchema<Entries, undefined>>) => Promise<Data>,
) {
  const schema = v.strictObject(entries);
  return { schema, read: (given: unknown): Promise<Data> => read(parsed(schema, given)) };
}

function viewsOf(context: Context, busyTasks: Map<string, string>) {
  // Stepping through the list of mistakes looks into the findings that made that list.
  let listed: { days: number; past: Retrospect } | undefined;

  return {
    pulse: view({}, async () => ({ pulse: [pulseOf(context), ...busyTasks.keys()].join(' ') })),
    inbox: view({}, async () => (await command(context, ['inbox'])) as unknown as Inbox),
    rules: view({}, async () => listedRules((await command(context, ['rules'])) as unknown as RulesReport)),
    proposals: view({}, () => listProposals(context)),
    mistakes: view({ days }, async (input) => {
      listed = { days: input.days, past: await lookBack(context, input.days) };
      const { mistakes, sessions, warnings } = listed.past;
      return { mistakes: mistakes.map((one) => ({ ...summaryOf(one), seen: mistakeStamp(one) })), sessions, warnings };
    }),
    dismissed: view({}, () => listDismissed(context)),
    // `seen` is only there so that the page asks again once the list has another.
    mistake: view({ days, id: words, seen: v.optional(words), at: upTo(1e9) }, async (input) => {
      const { mistakes } = listed?.days === input.days ? listed.past : await lookBack(context, input.days);
      const found = mistakes.find(({ id }) => id === input.id);
      if (!found) throw failed('unknown_finding', 'That mistake is not among those of this period.');
      return detailOf(found, input.at);
    }),
    conversation: view(
      {
        session: words,
        file: v.optional(v.string()),
        lines: v.array(upTo(1e9)),
        before: upTo(5000),
        after: upTo(5000),
      },
      (passage) => conversationAround(context, passage),
    ),
    search: view(
      {
        words,
        kind: v.optional(v.picklist(['human', 'assistant', 'tool'])),
        limit: v.pipe(upTo(100_000), v.minValue(1)),
      },
      (input) => search({ ...input, words: [input.words], allProjects: false }, context),
    ),
    trend: view({}, async () => {
      const { counts, warnings } = await lookBack(context, RECENT_DAYS);
      return { ...trendOf(counts, (await proposalsHere(context)).proposals, context.now()), warnings };
    }),
    guards: view({}, () => listGuards(context)),
    notes: view({}, () => listNotes(context)),
    audits: view({}, async () => (await loadAudits()).listAudits(context)),
    audit: view({ slug: words }, async ({ slug }) => (await loadAudits()).auditDetail(context, slug)),
    tasks: view({}, () => detailedTasks(context, busyTasks)),
    change: view({ commit: v.nullable(commit) }, (input) => changeOf(context, input.commit)),
    patch: view({ commit, path: words, from: v.optional(words) }, (input) => patchOf(context, input)),
    landing: view({ id: words, commit }, async (input) => {
      const { preview } = await command(context, ['accept', '--dry-run', `--commit=${input.commit}`], [input.id]);
      // The page has tick boxes where the command line has flags.
      return { preview: string(preview).replace(/\n+With --yes, .*/, '') };
    }),
    granting: view({ id: words }, async ({ id }) => ({
      preview: string((await command(context, ['grant', '--dry-run'], [id])).preview),
    })),
    dropping: view({ id: words }, ({ id }) => dropPreview(context, id)),
  };
}

type Table = ReturnType<typeof viewsOf>;

/** What the page sends for each view, and what it gets. */
export type ViewInput = { [Name in keyof Table]: v.InferInput<Table[Name]['schema']> };
export type ViewData = { [Name in keyof Table]: Awaited<ReturnType<Table[Name]['read']>> };

/** Reads a view by its name. Its input is JSON, or null for none. */
export function viewReader(
  context: Context,
  busyTasks: Map<string, string>,
): (name: string, input: string | null) => Promise<object> {
  const views = viewsOf(context, busyTasks);
  return (name, input) => {
    if (!Object.hasOwn(views, name)) throw new Refusal(404, 'not_found', 'The page has no such view.');
    return views[name as keyof Table].read(input === null ? {} : tryParse(input));
  };
}
