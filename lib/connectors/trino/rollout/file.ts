/** Putting a target's rules into Trino's file, and closing them, without losing anyone else's. */
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '../../../model/faults';
import { LIMITS } from '../../../model/limits';
import { byText } from '../../../model/names';
import { mebibytes, quote } from '../../../model/values';
import { digest } from '../identities';
import {
  type Entry,
  entryFile,
  folderOf,
  locked,
  parsed,
  readEntries,
  readOwn,
  realFile,
  textOf,
  write,
} from './folder';
import { closedPart, compose, isClosed, originOf, type OwnRules, partIn, printRules, rulesShape } from './rules';

export interface RulesUpdate extends Omit<Entry, 'part'> {
  /** `Rollout.rulesFile`. */
  readonly rulesFile: string;
}

export interface InstallResult {
  /** False if the file was already as it should be. */
  readonly changed: boolean;
  /** What the operator must be told, such as where rules that were not ours have gone. */
  readonly notes: readonly string[];
}

/** Without `metalake`, every target of that name. */
interface TargetSelector {
  readonly metalake?: string;
  readonly target: string;
}

const isOf = (entry: Entry, { metalake = entry.metalake, target }: TargetSelector): boolean =>
  entry.target === target && entry.metalake === metalake;

const closed = (entry: Entry): Entry => ({ ...entry, part: closedPart(entry.part) });

/** Nothing that a person wrote is lost: the rules from before the first rollout stay in force, and later edits are kept aside. */
async function keepForeign(file: string, text: string | undefined, isFirst: boolean): Promise<string[]> {
  const rules = text?.trim() ? parsed(rulesShape, text) : undefined;
  if (isFirst && typeof rules === 'string') {
    throw new Refusal('invalid', `${quote(file)} was not written by Tagwarden, and is left as it is: ${rules}.`);
  }
  await mkdir(folderOf(file), { recursive: true });
  const origin = typeof rules === 'object' ? originOf(rules) : 'edited';
  if (text === undefined || rules === undefined || origin === 'ours') return [];
  const rest = join(folderOf(file), 'rest.json');
  if (isFirst && origin === 'foreign' && ((await textOf(rest)) ?? text) === text) {
    await write(rest, text);
    return [
      `The rules that were in ${quote(file)} are now in ${quote(rest)}. They still hold for the catalogs that no target covers.`,
    ];
  }
  const copy = join(folderOf(file), `edited-${digest(text)}.json`);
  await write(copy, text);
  return [
    `${quote(file)} was changed by hand. That is undone, and kept in ${quote(copy)}. Rules of your own belong in first.json or rest.json there.`,
  ];
}

/** The entries go first: if the file itself is not reached, it is as it was, and the next rollout makes it from them. */
async function save(file: string, entries: readonly Entry[], text: string, old: string | undefined): Promise<boolean> {
  for (const entry of entries) {
    const [name, content] = [entryFile(file, entry.part.catalog), JSON.stringify(entry)];
    if ((await textOf(name)) !== content) await write(name, content);
  }
  if (text !== old) await write(file, text);
  return text !== old;
}

function textFor(entries: readonly Entry[], own: OwnRules): string {
  const parts = entries.map(({ part }) => part).sort((a, b) => byText(a.catalog, b.catalog));
  return printRules(compose(parts, own));
}

function checkSuccession(file: string, held: Entry, next: Entry): void {
  const remove = `delete ${quote(entryFile(file, held.part.catalog))}`;
  if (!isOf(held, next)) {
    if (isClosed(held.part)) return;
    throw new Refusal(
      'invalid',
      `Trino's catalog ${quote(held.part.catalog)} has its rules from the target ${quote(held.target)} of ${quote(held.metalake)}. Roll that one out with --remove first, or ${remove}.`,
    );
  }
  if ((next.revision - held.revision || next.at - held.at) < 0) {
    throw new Refusal(
      'stale',
      `${quote(file)} holds newer rules, of revision ${held.revision}, than these of revision ${next.revision}, and is left as it is. If the server was restored from a backup, ${remove}.`,
    );
  }
}

function checkSize(file: string, entries: readonly Entry[]): void {
  if (entries.reduce((bytes, { part }) => bytes + JSON.stringify(part).length, 0) <= LIMITS.trinoFileBytes) return;
  const most = mebibytes(LIMITS.trinoFileBytes);
  throw new Refusal('invalid', `With these rules ${quote(file)} would take more than ${most}, so it is left as it is.`);
}

/** Puts one target's rules into Trino's file. Rules older than those it holds are refused as `stale`. */
export function installRules(path: string, update: RulesUpdate): Promise<InstallResult> {
  const { rulesFile, metalake, target, revision, at } = update;
  return locked(path, async (file, assertHeld) => {
    const entry = { metalake, target, revision, at, part: partIn(rulesFile) };
    const [entries, old] = await Promise.all([readEntries(file), textOf(file), readOwn(file)]);
    const held = entries.find(({ part }) => part.catalog === entry.part.catalog);
    if (held) checkSuccession(file, held, entry);
    const others = entries.filter((other) => other !== held);
    // If the target was linked to another catalog before, nothing would keep that one's rules fresh.
    const left = others.filter((other) => isOf(other, entry)).map(closed);
    const kept = others.filter((other) => !isOf(other, entry));
    checkSize(file, [...kept, entry]);
    const notes = await keepForeign(file, old, entries.length === 0);
    const text = textFor([...kept, ...left, entry], await readOwn(file));
    assertHeld();
    return { changed: await save(file, [...left, entry], text, old), notes };
  });
}

export const holdsRules = async (path: string, selector: TargetSelector): Promise<boolean> =>
  (await readEntries(await realFile(path))).some((entry) => isOf(entry, selector));

/**
 * Takes away all the access that a target gave, with no help from the server.
 * A damaged file in the folder does not stop it: the operator's rules are then left out, which closes their catalogs too.
 */
export function closeRules(path: string, selector: TargetSelector): Promise<InstallResult> {
  return locked(path, async (file, assertHeld) => {
    const faults: string[] = [];
    const note = ({ message }: Error): undefined =>
      void faults.push(`${message} Your own rules are left out until it is fixed.`);
    const entries = await readEntries(file, note);
    const shut = entries.filter((entry) => isOf(entry, selector)).map(closed);
    if (shut.length === 0 && faults.length === 0) {
      return {
        changed: false,
        notes: [`${quote(file)} has no rules of the target ${quote(selector.target)} to close.`],
      };
    }
    const own = await readOwn(file).catch(note);
    const old = await textOf(file);
    const notes = await keepForeign(file, old, false);
    const kept = entries.filter((entry) => !isOf(entry, selector));
    const text = textFor([...kept, ...shut], faults.length === 0 && own ? own : {});
    assertHeld();
    return { changed: await save(file, shut, text, old), notes: [...faults, ...notes] };
  });
}
