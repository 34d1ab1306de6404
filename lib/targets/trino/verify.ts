import { setTimeout as sleep } from 'node:timers/promises';
import { runInSlices } from '../../changes/slices';
import { canActAs, trinoErrorOf, trinoName, type TrinoSession } from '../../connectors/trino';
import { remember } from '../../engine';
import { LIMITS } from '../../model/limits';
import { counted, listed, quote } from '../../model/values';
import { type Access, type Audience, type Intended, loginsAlike } from '../intended';
import { NO_ACCESS } from '../outcomes';
import type { Drift, Verification } from '../target';
import { canImpersonate, isGoverned, listing, tableKey } from './catalog';
import { type Compiled, isOurs, userOf } from './compile';
import { identitiesFor } from './identities';
import type { Pair } from './match';
import { objectionTo, Probe } from './probe';
import { inTurns } from './turns';

type Check = () => Promise<Drift[]>;

/** Trino takes its refresh period to notice a rollout. */
async function soon(isSo: () => Promise<boolean>, seconds: number): Promise<boolean> {
  for (const deadline = Date.now() + seconds * 1000; !(await isSo()); await sleep(250)) {
    if (Date.now() >= deadline) return false;
  }
  return true;
}

/** Why nothing can be checked, if Trino does not go by rules of ours. */
export async function notGoverned(session: TrinoSession, catalog: string, seconds: number): Promise<Drift | undefined> {
  const error = (message: string): Drift => ({ severity: 'error', message });
  try {
    if (await soon(() => isGoverned(session, catalog), seconds)) return undefined;
    return error(
      `Trino has not loaded Tagwarden's rules for ${quote(catalog)}, so none of them holds. Roll out, and check security.config-file and security.refresh-period in its access-control.properties.`,
    );
  } catch (failure) {
    if (!/^(GENERIC_INTERNAL_ERROR|CONFIGURATION_\w+)$/.test(trinoErrorOf(failure) ?? '')) throw failure;
    return error(`Trino runs no query, as happens when it cannot read its rules file. ${(failure as Error).message}`);
  }
}

export class Verifier {
  private readonly catalog: string;
  private readonly members = new Map<Audience, ReadonlySet<string>>();
  /** The logins that Trino can be asked as. */
  private readonly askable: ReadonlySet<string>;
  private readonly impersonable = new Map<string, Promise<boolean>>();
  private checked = 0;

  constructor(
    private readonly session: TrinoSession,
    private readonly intended: Intended,
    private readonly compiled: Compiled,
  ) {
    this.catalog = compiled.part.catalog;
    this.askable = new Set(intended.logins.filter((login) => canActAs(login) && !isOurs(login, compiled.part.login)));
  }

  async run(reloadSeconds: number): Promise<Verification> {
    const { compiled, intended, session } = this;
    const version = identitiesFor(this.catalog).version(compiled.fingerprint);
    const drift: Drift[] = [];
    if (!(await soon(() => canImpersonate(session, version), reloadSeconds))) {
      drift.push({
        severity: 'error',
        message: 'The rules that Trino has loaded are not those of a rollout made now. Roll out.',
      });
    }
    const unaskable = intended.logins.filter((login) => !canActAs(login));
    if (unaskable.length > 0) {
      const message = `Trino cannot be asked as ${listed(unaskable.map(quote))}: it takes names in Latin-1, with no space at an end.`;
      drift.push({ severity: 'warning', logins: unaskable, message });
    }
    const views = compiled.pairs.filter(({ ours, theirs }) => theirs.isView && ours.outcomes.length > 0);
    const checks = [...this.decisions(), ...(await this.sweep()), ...views.map((view) => () => this.definer(view))];
    const found = (await inTurns(checks, (check) => check())).flat();
    return { checked: this.checked, drift: [...drift, ...found, ...compiled.reports] };
  }

  private has(audience: Audience, login: string): boolean {
    return remember(this.members, audience, () => new Set(audience.logins)).has(login);
  }

  /** One login for each decision on each table, "nothing" included: another from table to table, so that many have a turn. */
  private *decisions(): Generator<Check> {
    const askable = new Map<Audience, string[]>();
    let spare: number = LIMITS.trinoSpareProbes;
    for (const [turn, pair] of this.compiled.pairs.entries()) {
      const { outcomes } = pair.ours;
      for (const access of outcomes) {
        const logins = remember(askable, access.audience, () =>
          access.audience.logins.filter((login) => this.askable.has(login)),
        );
        const chosen = logins[turn % logins.length];
        if (chosen === undefined) continue;
        this.checked++;
        yield () => this.probe(pair, access, chosen, true);
        // An exception made by hand for one of the others would show nowhere else.
        if (access.filter === null && access.masks.size + access.hidden.length === 0) continue;
        for (const login of logins.slice(0, Math.max(spare, 0))) {
          if (login === chosen) continue;
          spare--;
          yield () => this.probe(pair, access, login, false);
        }
      }
      if (outcomes.reduce((count, { audience }) => count + audience.logins.length, 0) === this.intended.logins.length)
        continue;
      yield () => this.probeOutsider(pair);
    }
  }

  /** A new user who has no access calls for no rollout, so the rules may not let us act as them yet. `extras` warns of that. */
  private async probeOutsider(pair: Pair): Promise<Drift[]> {
    for (const login of this.askable) {
      if (pair.ours.outcomes.some(({ audience }) => this.has(audience, login))) continue;
      if (!(await remember(this.impersonable, login, () => canImpersonate(this.session, login)))) continue;
      this.checked++;
      return this.probe(pair, NO_ACCESS, login, true);
    }
    return [];
  }

  private async probe(pair: Pair, access: Access, login: string, withWrites: boolean): Promise<Drift[]> {
    const object = pair.ours.fullName;
    const probe = new Probe(this.session, this.catalog, pair, access, login, userOf(this.intended, login));
    const clauses = await (async () => [
      ...(await probe.reading()),
      ...(withWrites ? await probe.writing() : []),
    ])().catch((error) =>
      trinoErrorOf(error)
        ? [`could not be checked on ${quote(object)}: ${trinoErrorOf(error)}`]
        : Promise.reject(error),
    );
    return clauses.map((clause) => ({
      severity: 'error',
      object,
      logins: [login],
      message: `${quote(login)} ${clause}.`,
    }));
  }

  /** Every login, as far as the limit goes, and first one of each kind. */
  private async sweep(): Promise<Check[]> {
    const alike = (await runInSlices(loginsAlike(this.intended))).map((logins) =>
      logins.filter((login) => this.askable.has(login)),
    );
    const logins = [...alike.flatMap((logins) => logins.slice(0, 1)), ...alike.flatMap((logins) => logins.slice(1))];
    const most = Math.min(LIMITS.trinoSweptLogins, Math.ceil(LIMITS.trinoRows / (this.compiled.pairs.length + 1)));
    const byKey = new Map(this.compiled.pairs.map((pair) => [tableKey(pair.theirs), pair]));
    const checks = [identitiesFor(this.catalog).stranger, ...logins.slice(0, most)].map(
      (login) => () => this.extras(login, byKey),
    );
    const message = `Of ${counted(logins.length, 'login')}, only ${most} were searched for access given by hand.`;
    return logins.length > most ? [...checks, async () => [{ severity: 'warning', message }]] : checks;
  }

  /** What a login has beyond its decisions: Trino lists each table on which it has any privilege. */
  private async extras(login: string, byKey: ReadonlyMap<string, Pair>): Promise<Drift[]> {
    const isStranger = !this.askable.has(login);
    const found = (clause: string): Drift =>
      isStranger
        ? { severity: 'warning', message: `Any name that no user maps to ${clause}.` }
        : { severity: 'error', logins: [login], message: `${quote(login)} ${clause}.` };
    try {
      const tables = await listing<[string, string]>(this.session, this.catalog, 'tables', '1', login);
      const extra = tables
        .filter(
          ([schema, name]) =>
            !byKey.get(tableKey({ schema, name }))?.ours.outcomes.some(({ audience }) => this.has(audience, login)),
        )
        .map((names) => quote(names.slice(0, 2).join('.')))
        .sort();
      const passThrough = `SELECT 1 FROM TABLE(${trinoName(this.catalog, 'system', 'query')}(query => 'SELECT 1 AS one'))`;
      return [
        ...(extra.length > 0 ? [found(`has privileges that no rollout gave, on ${listed(extra)}`)] : []),
        ...((await objectionTo(this.session, passThrough, login))
          ? []
          : [found('can call the table function system.query, which reads round every rule')]),
      ];
    } catch (error) {
      if (!trinoErrorOf(error)) throw error;
      return [
        { ...found(`could not be searched for access given by hand: ${trinoErrorOf(error)}`), severity: 'warning' },
      ];
    }
  }

  private async definer({ ours: { fullName: object }, theirs }: Pair): Promise<Drift[]> {
    const sql = `SELECT 1 FROM ${trinoName(this.catalog, theirs.schema, theirs.name)}`;
    const objection = await objectionTo(this.session, sql, identitiesFor(this.catalog).viewer).catch(
      (error) => trinoErrorOf(error) ?? Promise.reject(error),
    );
    const message = `The view ${quote(object)} can be read without access to its tables, as a SECURITY DEFINER view can. Only its own filters and masks hold, not theirs.`;
    return objection ? [] : [{ severity: 'warning', object, message }];
  }
}
