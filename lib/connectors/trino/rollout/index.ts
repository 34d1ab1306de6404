import { runInSlices } from '../../../changes/slices';
import { Refusal } from '../../../model/faults';
import { LIMITS } from '../../../model/limits';
import { byText } from '../../../model/names';
import { loadSqlParser } from '../../../model/sql';
import { counted, quote } from '../../../model/values';
import { hashOf } from '../../../targets/hash';
import { type Intended, usesHash } from '../../../targets/intended';
import type { FoundDrift } from '../../../targets/causes';
import { asReport, type Driver, type Report, type Rollout, type Target } from '../../../targets/target';
import { identitiesFor, isGoverned } from '../identities';
import { Listing } from '../listing';
import { connectTrino, type TrinoOptions } from '../session';
import { readStoredViews, readTrinoViews } from '../views';
import { catalogInTrino, readTables } from './catalog';
import { NO_SIGN_IN } from './causes';
import { compile, type CompiledRules } from './compile';
import { KEY_CATALOG, KeyTable, NO_KEY } from './key';
import { match } from './match';
import { closedPart, compose, type TargetRules, printRules } from './rules';
import { withSpellings } from './spelling';
import { ValueTables } from './value-table';
import { decisionsOn, notGoverned, Verifier } from './verify';

export interface TrinoDriverOptions extends TrinoOptions {
  /** How long `verify` waits for Trino to load the newest rules. */
  readonly reloadSeconds?: number;
}

const NO_PASSWORD: FoundDrift = {
  severity: 'warning',
  message: 'Trino asks for no password, so anyone who can reach it can call themselves any user.',
  cause: NO_SIGN_IN,
};

export function rolloutOf(part: TargetRules, reports: readonly Report[]): Rollout {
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
  const { url, user: login } = session.address;
  const catalog = catalogInTrino(session.address, target.catalog);
  if (catalog === KEY_CATALOG) throw new Refusal('invalid', `${quote(catalog)} on ${url} is for Tagwarden's own keys.`);
  const { reader } = identitiesFor(catalog);
  const keyTable = new KeyTable(session, catalog, target);
  const valueTables = new ValueTables(session, catalog);
  /** If Trino loads our first rules between a survey and its preview, the preview sees views that the survey did not. */
  let wasSurveyedEarly = false;

  /** As the `reader` under our rules, and as the login under any others. */
  const listingNow = async (): Promise<Listing> =>
    new Listing(session, catalog, (await isGoverned(session, catalog)) ? reader : undefined);

  /** `needsRules` means that they would give more once Trino has loaded rules of ours. */
  async function compiled(
    intended: Intended,
    listing: Listing,
    withoutViews = false,
  ): Promise<CompiledRules & { needsRules: boolean }> {
    await loadSqlParser();
    const { user } = listing;
    const tables = (await readTables(listing)).filter(({ isView }) => !(isView && withoutViews));
    const matching = await runInSlices(match(intended.tables, tables), options.signal);
    const { unspelled, ...spelled } = await withSpellings(session, catalog, matching, user);
    const hashing = spelled.pairs.some(({ ours }) => usesHash(ours)) ? await keyTable.ensure() : NO_KEY;
    const rules = (noValueTable?: string): Promise<CompiledRules> =>
      runInSlices(compile(intended, spelled, { catalog, login }, hashing, noValueTable), options.signal);
    const first = await rules();
    const { isEarly, advice } = first.valueTable ? await valueTables.ensure(first.valueTable) : {};
    const result = advice === undefined ? first : await rules(advice);
    const isPartial = (!user || withoutViews) && unspelled + result.missing.length > 0;
    return { ...result, needsRules: isPartial || Boolean(hashing.isEarly ?? isEarly) };
  }

  async function preview(intended: Intended): Promise<Rollout> {
    const listing = await listingNow();
    const isOvertaken = wasSurveyedEarly && listing.user !== undefined;
    wasSurveyedEarly = false;
    const { part, pairs, reports, needsRules } = await compiled(intended, listing, isOvertaken);
    if (needsRules && pairs.length === 0) {
      const message = `${quote(login)} sees none of the tables of ${quote(catalog)} yet. These rules close that catalog and let Tagwarden list them. The next rollout, once Trino has loaded these, gives access.`;
      return { ...rolloutOf(closedPart({ catalog, login }), [{ message }]), isProvisional: true };
    }
    const rollout = rolloutOf(part, reports.map(asReport));
    return needsRules ? { ...rollout, isProvisional: true } : rollout;
  }

  function approved(rollout: Rollout, approve?: (rollout: Rollout) => void): Rollout {
    approve?.(rollout);
    return rollout;
  }

  return {
    async survey() {
      const listing = await listingNow();
      wasSurveyedEarly = listing.user === undefined;
      const views = await readTrinoViews(session, catalog, listing.user ?? login);
      const tables = views.length > 0 ? await listing.tables() : undefined;
      const relations = tables
        ?.toSorted((a, b) => byText(a.join(), b.join()))
        .map(([schema, name]) => ({ schema, name }));
      return { privileged: new Set([login]), views, relations };
    },
    async fingerprint() {
      const listing = await listingNow();
      const [tables, columns, views, hashing, hasValues] = await Promise.all([
        listing.tables(),
        listing.columns('checksum(ROW(ordinal_position, column_name, data_type))'),
        readStoredViews(listing),
        keyTable.look(),
        valueTables.isInUse(),
      ]);
      const lines = [...tables, ...columns.rows, ...views].map((row) => JSON.stringify(row)).sort();
      return hashOf([listing.user, hashing, lines, ...(hasValues ? ['values'] : [])]);
    },
    preview,
    apply: async (intended, approve) => approved(await preview(intended), approve),
    remove: async ({ approve }) => approved(rolloutOf(closedPart({ catalog, login }), []), approve),
    async verify(intended) {
      const fault = await notGoverned(session, catalog, reloadSeconds);
      if (fault) return { checked: 0, unchecked: decisionsOn(intended.tables), drift: [fault] };
      const rules = await compiled(intended, new Listing(session, catalog, reader));
      const verification = await new Verifier(session, intended, rules).run(reloadSeconds);
      return target.password ? verification : { ...verification, drift: [...verification.drift, NO_PASSWORD] };
    },
  };
}
