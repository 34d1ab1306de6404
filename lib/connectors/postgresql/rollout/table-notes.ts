/** What a rollout reports about one table. */
import { normalize } from '../../../model/names';
import { counted, listed, quote } from '../../../model/values';
import { INEXPRESSIBLE, STALE_CATALOG } from '../../../targets/causes';
import { type Intended, onlyUser } from '../../../targets/intended';
import { type BoundTable, type Case, usesUser } from './cases';
import { type Installed, runsAsInvoker, takesRowSecurity } from './installed';
import { ourName } from './locate';
import { qualified } from './names';
import type { RolloutNote } from './notes';

const names = (columns: readonly { name: string }[]): string => listed(columns.map(({ name }) => quote(name)));

/** Where one case gets less than the simulator gives. */
export function* lessAccessNotes(one: Case, intended: Intended): Generator<RolloutNote> {
  const { outcome, filter, masks, visible, writes, fixed } = one;
  const less = (message: string, logins = outcome.audience.logins): RolloutNote => ({
    severity: 'error',
    message,
    logins,
    cause: INEXPRESSIBLE,
  });
  if (filter?.problem) yield less(`The filter ${quote(outcome.filter)} gives no rows, because ${filter.problem}.`);
  for (const [{ name }, { problem }] of masks) {
    if (problem) yield less(`The mask on ${quote(name)} gives NULL, because ${problem}.`);
  }
  if (outcome.read && visible.length === 0) yield less('No column is left to read, so its rows cannot be counted.');
  if (outcome.write && !writes) yield less('It takes no row security, so writers with a filter cannot write to it.');
  if (writes && fixed.length > 0) {
    const message = `A writer whose mask depends on ${names(fixed)} cannot update ${fixed.length > 1 ? 'those columns' : 'that column'}, as that could take the mask off a row.`;
    yield { message, logins: outcome.audience.logins };
  }
  const sharing = usesUser(one) ? outcome.audience.logins.filter((login) => !onlyUser(intended, login)) : [];
  if (sharing.length > 0) {
    yield less('A login that several users share has no current_user, so what depends on that gives nothing.', sharing);
  }
}

/** How the relation differs from what our catalog says, or from what a masking view needs. */
export function* mismatchNotes(bound: BoundTable, installed: Installed): Generator<RolloutNote> {
  const { table, relation, columns, renamed, cases, needsView } = bound;
  const warning = (message: string, cause = STALE_CATALOG): RolloutNote => ({ severity: 'warning', message, cause });
  const moved = Array.from(renamed, ([{ name }, ours]) => `its column ${quote(ours)} is ${quote(name)}`);
  if (normalize(relation.schema) !== normalize(table.schema) || normalize(relation.name) !== table.name)
    moved.unshift(`it is ${qualified(relation)}`);
  if (moved.length > 0)
    yield warning(`In the database ${listed(moved)}. Its access follows the rename. Import the catalog again.`);
  const unknown = columns === relation.columns ? [] : relation.columns.filter((column) => !columns.includes(column));
  if (unknown.length > 0) {
    yield warning(
      `It has ${counted(unknown.length, 'column')} that the catalog does not know, and that nobody is granted: ${names(unknown)}.`,
    );
  }
  if (columns.length < table.columns.length) {
    const found = new Set(columns.map((column) => ourName(bound, column)));
    yield warning(`The database's table lacks ${names(table.columns.filter(({ name }) => !found.has(name)))}.`);
  }
  if (cases.length > 0 && runsAsInvoker(relation)) {
    yield { message: 'It is a security_invoker view, so its readers also need the tables that it reads.' };
  }
  if (!takesRowSecurity(relation) && cases.some(({ filter }) => filter)) {
    yield { message: 'It takes no row security, so readers with a filter get their rows only from its masking view.' };
  }
  const self = installed.roles.get(installed.self);
  if (needsView && relation.forcesRowSecurity && !self?.isSuperuser && !self?.bypassesRowSecurity) {
    yield warning(
      `It forces row security, so its masking view shows only rows that ${quote(installed.self)} may read too.`,
      INEXPRESSIBLE,
    );
  }
}
