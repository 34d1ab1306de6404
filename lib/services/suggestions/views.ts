import { z } from 'zod';
import { runInSlices } from '../../changes/slices';
import { piiTag, type Suggestion, suggestionsOf } from '../../changes/suggestions';
import { engineOf, epochOf, inScope, requireObject, type Task } from '../../engine';
import { IdentityCache, remember } from '../../model/maps';
import { matcher } from '../../model/names';
import { PII } from '../../model/tag-patterns';
import { fullNameOf } from '../../model/tree';
import { VersionedCache } from '../cache';
import { listParams, mapPage, paged, searchText } from '../paging';
import { type Context, view } from '../view';

export const SuggestionFilter = z.object({ scope: z.string().optional(), label: z.string().optional(), q: searchText });
type Filter = z.output<typeof SuggestionFilter>;

/** Suggestions are found once for all callers, until the state or the patterns change. */
const known = new VersionedCache<Promise<Suggestion[]>>();

interface Listed {
  readonly found: Suggestion[];
  /** The number of suggestions for each pattern, whichever pattern is chosen. */
  readonly counts: Map<string, number>;
  /** The number of suggestions on tables whose tags the caller may not edit. */
  readonly beyond: number;
}

function* filtered({ state, rights }: Context, all: readonly Suggestion[], { scope, label, q }: Filter): Task<Listed> {
  const top = scope === undefined ? undefined : fullNameOf(requireObject(engineOf(state), scope));
  const matches = matcher(q);
  const listed = { found: [] as Suggestion[], counts: new Map<string, number>(), beyond: 0 };
  for (const suggestion of all) {
    yield;
    const { name, leaf, dataType, pattern } = suggestion;
    const shown = (): string => [name, dataType, pattern.label, `${PII}=${pattern.value}`].join(' ');
    if (!inScope(top, name) || (q !== '' && !matches(shown()))) continue;
    if (!rights.has({ privilege: 'EDIT_TAGS', on: { type: 'TABLE', name: leaf } })) {
      listed.beyond++;
      continue;
    }
    listed.counts.set(pattern.label, (listed.counts.get(pattern.label) ?? 0) + 1);
    if (label === undefined || label === pattern.label) listed.found.push(suggestion);
  }
  return listed;
}

/** The suggestions that pass the filter, on tables whose tags the caller may edit. */
export async function suggestionsFor(context: Context, filter: Filter): Promise<Listed> {
  const { patterns, version } = await context.tagPatterns();
  const all = await known.get(context.state, version, () => runInSlices(suggestionsOf(context.state, patterns)));
  return context.run(filtered(context, all, filter));
}

interface Summary {
  readonly total: number;
  /** The patterns' labels, the most frequent first. */
  readonly kinds: readonly string[];
}

const summaries = new IdentityCache<Map<string, Promise<Summary>>>();

/** How many suggestions the caller could take. It is cached for each caller, because the Overview asks again and again. */
export async function suggestionSummary(context: Context): Promise<Summary> {
  const { state, live, rights, now } = context;
  const key = JSON.stringify([rights.caller, epochOf(live, now), (await context.tagPatterns()).version]);
  return remember(
    summaries.get([state, live], () => new Map()),
    key,
    async () => {
      // Other requests share the result, so it must not end with this one.
      const { found, counts } = await suggestionsFor({ ...context, run: runInSlices }, { q: '' });
      return { total: found.length, kinds: [...counts].sort((a, b) => b[1] - a[1]).map(([label]) => label) };
    },
  );
}

export const suggestions = view(
  'members',
  SuggestionFilter.extend(listParams),
  async (context, { page, ...filter }) => {
    const { found, counts, beyond } = await suggestionsFor(context, filter);
    const tag = piiTag(context.state);
    const unfit = found.filter(({ values }) => !values);
    return {
      tag: { name: tag?.name ?? PII, exists: tag !== undefined },
      kinds: Array.from(counts, ([label, count]) => ({ label, count })).sort((a, b) => b.count - a.count),
      fitting: found.length - unfit.length,
      /** The values that the tag would have to allow for the rest. */
      lacking: [...new Set(unfit.map(({ pattern }) => pattern.value))],
      beyond,
      rows: mapPage(paged(found, page, 50), ({ name, dataType, pattern, phrase, values }) => ({
        name,
        dataType,
        label: pattern.label,
        phrase,
        values: values ?? [pattern.value],
        fits: values !== undefined,
      })),
    };
  },
);

export const tagPatterns = view('members', z.object({}), (context) => context.tagPatterns());
