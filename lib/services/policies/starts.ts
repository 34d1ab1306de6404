/** What the policy form offers from the policies and tags that there already are. */
import { z } from 'zod';
import { groupBy } from '../../model/maps';
import { byText, freeName } from '../../model/names';
import type { FilterPolicy, State, Tag } from '../../model/state';
import { tagsWithin } from '../catalog/policies';
import { view } from '../view';

const NAMED_FILTERS = 3;

function filtersByDimension({ policies }: State, except?: string): Map<string, FilterPolicy[]> {
  const filters = [...policies.byId.values()].filter((policy) => policy.type === 'system_row_filter');
  const others = filters.filter(({ name, dimension }) => dimension !== undefined && name !== except);
  return groupBy(others, ({ dimension = '' }) => dimension);
}

/** The dimensions of the filters other than `policy`, the most used first. */
export const dimensions = view('members', z.object({ policy: z.string().optional() }), ({ state }, asked) => ({
  inUse: Array.from(filtersByDimension(state, asked.policy), ([name, filters]) => ({
    name,
    filters: filters.length,
    first: filters
      .map((filter) => filter.name)
      .sort(byText)
      .slice(0, NAMED_FILTERS),
  })).sort((a, b) => b.filters - a.filters || byText(a.name, b.name)),
}));

export interface TemplateNames {
  /** A tag that columns have, and that is called `region`. */
  readonly regionTag?: string;
  readonly domainTag?: string;
  readonly email?: { readonly tag: string; readonly value?: string };
  /** None is in use, as a filter that joined a dimension would show more rows. */
  readonly dimensions: Readonly<Record<'region' | 'privacy' | 'age', string>>;
}

/** The names that the templates can fill in by themselves. */
export const templateNames = view('members', z.object({}), ({ state }): TemplateNames => {
  const tags = [...state.tags.byId.values()];
  const called = (pattern: RegExp): Tag | undefined => tags.find(({ name }) => pattern.test(name));
  const isOnColumns = (key: string | number): boolean => tagsWithin(state.catalogs).columns.has(`${key}`);
  const region = called(/^region$/i);
  const emails = [
    ...tags.flatMap(({ id, name }) => (isOnColumns(`${id}=email`) ? { tag: name, value: 'email' } : [])),
    ...tags.flatMap(({ name }) => (/^e-?mail$/i.test(name) ? { tag: name } : [])),
  ];
  const inUse = filtersByDimension(state);
  const taken = (name: string): boolean => inUse.has(name);
  return {
    regionTag: region && isOnColumns(region.id) ? region.name : undefined,
    domainTag: (called(/^domain$/i) ?? called(/^department$/i))?.name,
    email: emails[0],
    dimensions: { region: freeName('region', taken), privacy: freeName('privacy', taken), age: freeName('age', taken) },
  };
});
