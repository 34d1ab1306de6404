/** The sections of the Overview's list in which something is wrong. */
import { seesDecision } from '../../changes/visibility';
import { missingScope, runTest, sizeOf, violationSentence } from '../../engine';
import type { TargetSummary } from '../../model/targets';
import { counted, countedPeople } from '../../model/values';
import { sharedByVisibility } from '../cache';
import { violationsOf } from '../findings/checks';
import { type FindingRow, findings } from '../findings/views';
import { byName } from '../paging';
import { usersOf } from '../plans/effects';
import { troubledTargets } from '../rollout/summary';
import { ask, type Context } from '../view';
import { type AttentionRow, NO_ROWS, type Section, sectionOf } from './rows';

const findingRow = ({ key, severity, title, sentence, effect }: FindingRow): AttentionRow => ({
  key: `finding ${key}`,
  title: [title],
  detail: sentence,
  touches: effect ? [effect] : [],
  action: { label: severity === 'error' ? 'Fix' : 'Review', screen: 'conflicts', query: { severity, finding: key } },
});

export const findingsOf =
  (severity: 'error' | 'warning') =>
  async (context: Context, q: string): Promise<Section> => {
    if (!context.viewer.overseesAny) return NO_ROWS;
    const { items, total, size } = await ask(context, findings, { severity, q });
    const rows = async (from: number, to: number): Promise<AttentionRow[]> => {
      const first = Math.floor(from / size);
      const found: FindingRow[] = [];
      for (let at = first; at * size < to; at++)
        found.push(...(at === 0 ? items : (await ask(context, findings, { severity, q, page: at + 1 })).items));
      return found.slice(from - first * size, to - first * size).map(findingRow);
    };
    return { total, rows };
  };

/** The worst that is known of a target. */
function troubleOf(target: TargetSummary): Pick<AttentionRow, 'title' | 'detail'> {
  const { failure, revoking, unreachable, standing, verified, verifyFailure } = target;
  const name = { name: target.name };
  if (failure) {
    const title = revoking ? [name, ' still gives access that was taken away'] : ['The rollout to ', name, ' failed'];
    return { title, detail: failure.message };
  }
  if (verified?.errors) {
    const { worstCause, errorCauses = 1 } = verified;
    const worst = errorCauses > 1 ? 'The worst cause of its drift' : 'The cause of its drift';
    const detail = worstCause ? `${worst}: ${worstCause}` : 'The last verification found drift.';
    return { title: [name, ' does not do what the policies say'], detail };
  }
  if (unreachable) return { title: [name, ' cannot be reached'], detail: unreachable.message };
  if (verifyFailure) return { title: [name, ' could not be verified'], detail: verifyFailure.message };
  if (standing === 'overdue')
    return {
      title: [name, ' needs a rollout'],
      detail: 'A policy has started or run out, or a user’s end date has passed, and it does not know yet.',
    };
  return { title: [name, ' is only partly verified'], detail: 'Some decisions could not be tried on it.' };
}

export async function troubledRollouts({ requester }: Context, q: string): Promise<Section> {
  const rows = (await troubledTargets(requester)).map((target): AttentionRow => {
    const { errors = 0, errorCauses = 0, unchecked = 0 } = target.verified ?? {};
    const touches = [
      ...(errorCauses > 0 ? [counted(errorCauses, 'cause')] : []),
      ...(errors > 0 ? [counted(errors, 'error')] : []),
      ...(unchecked > 0 ? [`${counted(unchecked, 'decision')} untried`] : []),
    ];
    return {
      key: `target ${target.name}`,
      ...troubleOf(target),
      touches: touches.length > 0 ? touches : ['1 database'],
      action: { label: 'Fix', screen: 'rollout', query: { target: target.name } },
    };
  });
  return sectionOf(rows, q);
}

async function brokenGuardrails({ rights, state, now }: Context): Promise<AttentionRow[]> {
  const all = await violationsOf(rights, state, now);
  const rows: AttentionRow[] = [];
  for (const guardrail of state.guardrails.toSorted(byName)) {
    const found = all.get(guardrail.name) ?? [];
    const problem = missingScope(state, guardrail);
    if (!problem && found.length === 0) continue;
    rows.push({
      key: `guardrail ${guardrail.name}`,
      title: [`The guardrail “${guardrail.name}” is broken`],
      detail: problem ?? violationSentence(state, guardrail, found),
      touches: problem ? [] : [countedPeople(sizeOf(usersOf(found))), counted(found.length, 'object')],
      action: { label: 'Fix', screen: 'tests' },
    });
  }
  return rows;
}

const failingTests = sharedByVisibility(function* (rights, state, now) {
  const rows: AttentionRow[] = [];
  for (const test of state.tests.filter((each) => seesDecision(rights, each, state)).sort(byName)) {
    const { passed, problems } = runTest(state, test, now);
    yield;
    if (passed) continue;
    rows.push({
      key: `test ${test.name}`,
      title: [`The test “${test.name}” fails`],
      detail: `It checks ${test.user} on ${test.object}. ${problems.join(' ')}`,
      touches: [countedPeople(1), counted(1, 'object')],
      action: { label: 'Fix', screen: 'tests', query: { q: test.name } },
    });
  }
  return rows;
});

export async function failingChecks(context: Context, q: string): Promise<Section> {
  const { viewer, rights, state, now } = context;
  if (!viewer.overseesAny) return NO_ROWS;
  return sectionOf([...(await brokenGuardrails(context)), ...(await failingTests(rights, state, now))], q);
}
