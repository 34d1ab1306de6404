import { runInSlices } from '../../changes/slices';
import { connectTrino, type TrinoOptions } from '../../connectors/trino';
import { Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { shortName } from '../../model/names';
import { loadSqlParser } from '../../model/sql';
import { counted, listed, quote } from '../../model/values';
import type { Intended } from '../intended';
import type { Drift, Driver, Report, Rollout, Target } from '../target';
import { isGoverned, readTables } from './catalog';
import { caveatsOf, compile, type Compiled } from './compile';
import { identitiesFor } from './identities';
import { match } from './match';
import { closedPart, compose, type Part, printRules } from './rules';
import { withSpellings } from './spelling';
import { notGoverned, Verifier } from './verify';

export interface TrinoDriverOptions extends TrinoOptions {
  /** How long `verify` waits for Trino to load the newest rules. */
  readonly reloadSeconds?: number;
}

const NO_PASSWORD: Drift = {
  severity: 'warning',
  message: 'Trino asks for no password, so anyone who can reach it can call themselves any user.',
};

export function rolloutOf(part: Part, reports: readonly Report[]): Rollout {
  const rules = compose([part]);
  const steps = Object.values(rules).flatMap((list) => list.map((rule) => JSON.stringify(rule)));
  const slow =
    steps.length > LIMITS.quickTrinoRules
      ? [{ message: `With ${counted(steps.length, 'rule')}, Trino will be slow to check each query.` }]
      : [];
  return { steps, rowSecurity: [], reports: [...reports, ...slow], rulesFile: printRules(rules) };
}

/** Makes and checks the rules. Putting them where Trino reads them is `installRules`, in file.ts. */
export function trinoDriver(target: Target, options: TrinoDriverOptions = {}): Driver {
  const { reloadSeconds = LIMITS.trinoReloadSeconds } = options;
  const session = connectTrino(target, options);
  const { url, user: login, database } = session.address;
  const catalog = (target.engineCatalog ?? (database || shortName(target.catalog))).toLowerCase();
  const { reader } = identitiesFor(catalog);

  /** `user` is whom to look at the catalog as. */
  async function compiled(intended: Intended, user?: string): Promise<Compiled & { unspelled: number }> {
    await loadSqlParser();
    const matching = await runInSlices(
      match(intended.tables, await readTables(session, catalog, user)),
      options.signal,
    );
    const { unspelled, ...spelled } = await withSpellings(session, catalog, matching, user);
    return { ...(await runInSlices(compile(intended, spelled, { catalog, login }), options.signal)), unspelled };
  }

  async function preview(intended: Intended): Promise<Rollout> {
    const isLoaded = await isGoverned(session, catalog);
    const result = await compiled(intended, isLoaded ? reader : undefined);
    if (result.missing.length === 0) {
      const reports = result.reports.map(({ severity: _severity, ...report }) => report);
      const rollout = rolloutOf(result.part, [...reports, ...caveatsOf(result)]);
      return !isLoaded && result.unspelled > 0 ? { ...rollout, isProvisional: true } : rollout;
    }
    if (!isLoaded && result.pairs.length === 0) {
      const message = `${quote(login)} sees none of the tables of ${quote(catalog)} yet. These rules close that catalog and let Tagwarden list them. The next rollout, once Trino has loaded these, gives access.`;
      return { ...rolloutOf(closedPart({ catalog, login }), [{ message }]), isProvisional: true };
    }
    const names = listed(result.missing.map(({ fullName }) => quote(fullName)));
    const cure = isLoaded
      ? 'Import the catalog again, or drop what has gone'
      : `Let ${quote(login)} see them, or drop what has gone`;
    throw new Refusal(
      'invalid',
      `The catalog ${quote(catalog)} on ${url} does not list ${names}. ${cure}, then roll out again.`,
    );
  }

  return {
    survey: async () => ({ privileged: new Set([login]), views: [] }),
    preview,
    apply: preview,
    remove: async () => rolloutOf(closedPart({ catalog, login }), []),
    async verify(intended) {
      const fault = await notGoverned(session, catalog, reloadSeconds);
      if (fault) return { checked: 0, drift: [fault] };
      const rules = await compiled(intended, reader);
      const { checked, drift } = await new Verifier(session, intended, rules).run(reloadSeconds);
      return { checked, drift: target.password ? drift : [...drift, NO_PASSWORD] };
    },
  };
}
