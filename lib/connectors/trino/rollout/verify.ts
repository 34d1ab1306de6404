import { setTimeout as sleep } from 'node:timers/promises';
import { runInSlices } from '../../../changes/slices';
import { isRefusal } from '../../../model/faults';
import { LIMITS } from '../../../model/limits';
import { remember } from '../../../model/maps';
import { counted, listed, quote } from '../../../model/values';
import { type Access, type Audience, type Intended, type IntendedTable, loginsAlike } from '../../../targets/intended';
import { isLimited, NO_ACCESS } from '../../../targets/outcomes';
import { UNCHECKED, type FoundDrift } from '../../../targets/causes';
import type { Verification } from '../../../targets/target';
import { canImpersonate, identitiesFor, isGoverned } from '../identities';
import { canActAs, inTurns, trinoErrorOf, type TrinoSession } from '../session';
import { Bypasses } from './bypasses';
import { ALTERED, BEHIND, explainer, NOT_LOADED } from './causes';
import { type CompiledRules, isOurs } from './compile';
import type { Pair } from './match';
import { Probe } from './probe';

type Check = () => Promise<FoundDrift[]>;

export const decisionsOn = (tables: readonly IntendedTable[]): number =>
  tables.reduce((count, { outcomes }) => count + outcomes.length, 0);

/** Trino takes its refresh period to notice a rollout. */
async function soon(isSo: () => Promise<boolean>, seconds: number): Promise<boolean> {
  for (const deadline = Date.now() + seconds * 1000; !(await isSo()); await sleep(250)) {
    if (Date.now() >= deadline) return false;
  }
  return true;
}

/** Why nothing can be checked, if Trino does not go by rules of ours. */
export async function notGoverned(
  session: TrinoSession,
  catalog: string,
  seconds: number,
): Promise<FoundDrift | undefined> {
  if (await soon(() => isGoverned(session, catalog), seconds)) return undefined;
  const message = `Trino has not loaded Tagwarden's rules for ${quote(catalog)}, so none of them holds. Roll out, and check security.config-file and security.refresh-period in its access-control.properties.`;
  return { severity: 'error', message, givesMore: true, cause: NOT_LOADED };
}

export class Verifier {
  private readonly catalog: string;
  /** The logins that Trino can be asked as. */
  private readonly askable: ReadonlySet<string>;
  private readonly impersonable = new Map<string, Promise<boolean>>();
  private readonly bypasses: Bypasses;
  private checked = 0;
  private unchecked: number;

  constructor(
    private readonly session: TrinoSession,
    private readonly intended: Intended,
    private readonly compiled: CompiledRules,
  ) {
    this.catalog = compiled.part.catalog;
    this.askable = new Set(intended.logins.filter((login) => canActAs(login) && !isOurs(login, compiled.part.login)));
    this.bypasses = new Bypasses(session, compiled, this.askable);
    this.unchecked = decisionsOn(compiled.unloadable);
  }

  async run(reloadSeconds: number): Promise<Verification> {
    const { compiled, intended, session } = this;
    const version = identitiesFor(this.catalog).version(compiled.fingerprint);
    const drift: FoundDrift[] = [];
    const isBehind = !(await soon(() => canImpersonate(session, version), reloadSeconds));
    if (isBehind) {
      drift.push({
        severity: 'error',
        message: 'The rules that Trino has loaded are not those of a rollout made now. Roll out.',
        cause: BEHIND,
      });
    }
    const unaskable = intended.logins.filter((login) => !canActAs(login));
    if (unaskable.length > 0) {
      const message = `Trino cannot be asked as ${listed(unaskable.map(quote))}: it takes names in Latin-1, with no space at an end.`;
      drift.push({ severity: 'warning', logins: unaskable, message, cause: UNCHECKED });
    }
    const checks = [...this.decisions(), ...(await this.sweep()), ...(await this.bypassChecks())];
    const found = (await inTurns(checks, (check) => check())).flat();
    const explained = found.map(explainer(found, isBehind));
    return { checked: this.checked, unchecked: this.unchecked, drift: [...drift, ...explained, ...compiled.reports] };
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
        if (chosen === undefined) {
          if (!access.audience.logins.every(canActAs)) this.unchecked++;
          continue;
        }
        yield () => this.decision(pair, access, chosen);
        // An exception made by hand for one of the others would show nowhere else.
        if (!isLimited(access)) continue;
        for (const login of logins.slice(0, Math.max(spare, 0))) {
          if (login === chosen) continue;
          spare--;
          yield () => this.decision(pair, access, login, true);
        }
      }
      if (outcomes.reduce((count, { audience }) => count + audience.logins.length, 0) === this.intended.logins.length)
        continue;
      yield () => this.probeOutsider(pair);
    }
  }

  /** A new user who has no access calls for no rollout, so the rules may not let us act as them yet. `extras` warns of that. */
  private async probeOutsider(pair: Pair): Promise<FoundDrift[]> {
    for (const login of this.askable) {
      if (pair.ours.outcomes.some(({ audience }) => audience.has(login))) continue;
      if (!(await remember(this.impersonable, login, () => canImpersonate(this.session, login)))) continue;
      return this.decision(pair, NO_ACCESS, login);
    }
    return [];
  }

  /** A decision counts as checked only once Trino has answered every question on it. A spare one only tries reading. */
  private decision(pair: Pair, access: Access, login: string, isSpare = false): Promise<FoundDrift[]> {
    const where = { object: pair.ours.fullName, logins: [login] };
    const ask = async (): Promise<FoundDrift[]> => {
      if (!isSpare) this.unchecked++;
      const probe = new Probe(this.session, this.compiled, pair, access, login, this.intended);
      const differences = [...(await probe.reading()), ...(isSpare ? [] : await probe.writing())];
      if (!isSpare) [this.checked, this.unchecked] = [this.checked + 1, this.unchecked - 1];
      return differences.map(({ clause, givesMore }) => ({
        severity: 'error',
        ...where,
        message: `${quote(login)} ${clause}.`,
        cause: ALTERED,
        ...(givesMore && { givesMore }),
      }));
    };
    return this.orWarning(ask(), `${quote(login)} could not be checked on ${quote(where.object)}`, where);
  }

  /** A failure in one table or login is a warning. Only a Trino that answers nothing ends the verification. */
  private async orWarning(
    work: Promise<FoundDrift[]>,
    what: string,
    where: Partial<FoundDrift> = {},
  ): Promise<FoundDrift[]> {
    try {
      return await work;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const cause = trinoErrorOf(error);
      if (!cause) await this.session.query('SELECT 1');
      return [
        {
          ...where,
          severity: 'warning',
          message: cause ? `${what}: ${cause}.` : `${what}. ${error.message}`,
          cause: UNCHECKED,
        },
      ];
    }
  }

  /** Every login, as far as the limit goes, and first one of each kind. */
  private async sweep(): Promise<Check[]> {
    const alike = (await runInSlices(loginsAlike(this.intended))).map((logins) =>
      logins.filter((login) => this.askable.has(login)),
    );
    const logins = [...alike.flatMap((logins) => logins.slice(0, 1)), ...alike.flatMap((logins) => logins.slice(1))];
    const most = Math.min(LIMITS.trinoSweptLogins, Math.ceil(LIMITS.trinoRows / (this.compiled.pairs.length + 1)));
    const checks = [identitiesFor(this.catalog).stranger, ...logins.slice(0, most)].map(
      (login) => () =>
        this.orWarning(this.bypasses.extras(login), `${quote(login)} could not be searched for access given by hand`),
    );
    const message = `Of ${counted(logins.length, 'login')}, only ${most} were searched for access given by hand.`;
    return logins.length > most
      ? [...checks, async () => [{ severity: 'warning', message, cause: UNCHECKED }]]
      : checks;
  }

  private async bypassChecks(): Promise<Check[]> {
    const { bypasses } = this;
    return [
      ...(await bypasses.otherCatalogs()).map(
        (other) => () => this.orWarning(bypasses.viewsIn(other), `The views of ${quote(other)} could not be checked`),
      ),
      () => this.orWarning(bypasses.statistics(), 'Trino could not be asked whether it keeps statistics'),
    ];
  }
}
