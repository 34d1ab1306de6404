import type { State, SystemPolicy } from '../../model/state';
import { distinct } from '../../model/values';
import { amend, fewPolicies, type Fix } from './fix';

export function supersede(state: State, winners: readonly SystemPolicy[], superseded: readonly SystemPolicy[]): Fix {
  const [first] = winners;
  const outcome =
    first?.type !== 'system_access_control'
      ? `only ${fewPolicies(winners)} ${winners.length > 1 ? 'count' : 'counts'}`
      : first.effect === 'ALLOW'
        ? 'access is given'
        : 'access stays refused, on purpose';
  const names = superseded.map(({ name }) => name);
  return {
    kind: 'supersede',
    loosens: first?.type !== 'system_access_control' || first.effect === 'ALLOW',
    title: `Let ${fewPolicies(winners)} supersede ${fewPolicies(superseded)}`,
    detail: `Wherever ${winners.length + superseded.length > 2 ? 'they meet' : 'both apply'}, now or later, ${outcome}.`,
    changes: winners.map((winner) =>
      amend(state, winner, ({ supersedes = [] }) => ({ supersedes: distinct([...supersedes, ...names]) })),
    ),
  };
}
