/** The two ways in which row filters that disagree can all stay in force. */
import { dimensionOf, textOf } from '../../engine';
import { LIMITS } from '../../model/limits';
import { groupBy } from '../../model/maps';
import { freeName } from '../../model/names';
import type { FilterPolicy, State } from '../../model/state';
import { distinct, inWords } from '../../model/values';
import { amend, fewPolicies, type Fix } from './fix';

/** Hands out dimensions that no filter has, since a filter in a known dimension would add its rows to the others there. */
function newDimensions(state: State): (wanted: string) => string {
  const taken = new Set([...state.policies.byId.values()].map((one) => one.type !== 'custom' && dimensionOf(one)));
  return (wanted) => {
    // A character can count twice towards the limit, and a name that is taken gets a suffix.
    const name = freeName([...wanted].slice(0, LIMITS.nameLength / 2 - 8).join(''), (each) => taken.has(each));
    taken.add(name);
    return name;
  };
}

/** The column, or the tag of the column, if all the filters test that one and no other. */
function sharedColumn(filters: readonly FilterPolicy[]): string | undefined {
  const names = filters.flatMap(({ sql }) => [...sql.columns, ...sql.tags].map(({ name }) => name.toLowerCase()));
  return names.length === filters.length && distinct(names).length === 1 ? names[0] : undefined;
}

/** Equal filters share a dimension, which changes nothing and keeps the combined filter short. */
function bothApply(state: State, filters: readonly FilterPolicy[]): Fix {
  const named = newDimensions(state);
  const alike = [...groupBy(filters, textOf).values()];
  const isPair = filters.length === 2;
  const column = sharedColumn(filters);
  const caution = column ? ` As they ${isPair ? 'both' : 'all'} test ${column}, that may be no rows at all.` : '';
  return {
    kind: 'bothApply',
    title: `Let ${fewPolicies(filters)} ${isPair ? 'both' : 'all'} apply`,
    detail: `Each gets a dimension of its own. Whoever is under ${isPair ? 'both' : 'several'} sees only the rows that pass ${isPair ? 'both' : 'them all'}.${caution}`,
    changes: alike.flatMap((same) => {
      const dimension = named((same[0] as FilterPolicy).name);
      return same.map((filter) => amend(state, filter, () => ({ dimension })));
    }),
  };
}

function addUp(state: State, filters: readonly FilterPolicy[]): Fix {
  const column = sharedColumn(filters);
  const dimension = newDimensions(state)(column ?? 'combined');
  const tested = distinct(filters.flatMap(({ sql }) => [...sql.columns, ...sql.tags].map(({ name }) => name)));
  const caution =
    tested.length > 1 && !column
      ? ` They test ${inWords(tested)}, so one filter can show rows that another keeps back.`
      : '';
  const isPair = filters.length === 2;
  return {
    kind: 'addUp',
    loosens: true,
    title: `Let ${fewPolicies(filters)} add up`,
    detail: `They share the new dimension ${dimension}. Whoever is under ${isPair ? 'both' : 'several'} sees the rows that pass ${isPair ? 'either' : 'any of them'}.${caution}`,
    changes: filters.map((filter) => amend(state, filter, () => ({ dimension }))),
  };
}

export const combine = (state: State, filters: readonly FilterPolicy[]): Fix[] => [
  bothApply(state, filters),
  addUp(state, filters),
];
