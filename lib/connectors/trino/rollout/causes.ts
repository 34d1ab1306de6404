/** Why Trino drifts, and what cures it. */
import { counted, quote } from '../../../model/values';
import type { Cause, FoundDrift } from '../../../targets/causes';

const ROLL_OUT = 'Run “tagwarden rollout” beside Trino, which writes its rules file anew.';
const OVERRIDDEN = `${ROLL_OUT} If this stays, ask Trino’s administrator to look for rules that Tagwarden did not write.`;

export const NOT_LOADED: Cause = {
  title: 'Trino has not loaded Tagwarden’s rules',
  cure: `${ROLL_OUT} Then check that security.config-file in Trino’s access-control.properties names that file.`,
};

export const BEHIND: Cause = { title: 'Trino is behind the policies', countsTables: true, cure: ROLL_OUT };

export const ALTERED: Cause = {
  title: 'Trino gives other access than Tagwarden’s rules do',
  countsTables: true,
  cure: OVERRIDDEN,
};

export const heldBy = (who: string, tables: number): Cause => ({
  title: `${who} holds privileges that no rollout gave, on ${counted(tables, 'table')}`,
  cure: OVERRIDDEN,
});

export const viewsIn = (catalog: string): Cause => ({
  title: `Views in the catalog ${quote(catalog)} get round the restrictions`,
  countsTables: true,
  cure: 'Link a target for that catalog too, or have each of those views made SECURITY INVOKER.',
});

export const STATISTICS: Cause = {
  title: 'Trino’s statistics show the least and greatest hidden values',
  cure: 'Have Trino’s administrator put enable-stats-calculator=false in its config.properties.',
};

export const NO_SIGN_IN: Cause = {
  title: 'Trino lets anyone sign in as any user',
  cure: 'Have Trino’s administrator turn on authentication. Then give this target its password.',
};

/**
 * Traces what the queries showed to its cause. Old rules account for every difference. Under current rules, a login's
 * own extra privileges account for what it can read.
 */
export function explainer(found: readonly FoundDrift[], isBehind: boolean): (one: FoundDrift) => FoundDrift {
  const isOfRules = ({ cause }: FoundDrift): boolean => cause.cure === OVERRIDDEN;
  const holdings = found.filter((one) => isOfRules(one) && one.cause !== ALTERED);
  const held = new Map(holdings.map(({ logins, object, cause }) => [JSON.stringify([logins, object]), cause]));
  return (one) => {
    if (!isOfRules(one)) return one;
    return { ...one, cause: isBehind ? BEHIND : (held.get(JSON.stringify([one.logins, one.object])) ?? one.cause) };
  };
}
