import { remember } from '../model/maps';
import { byText } from '../model/names';
import type { Registry, User } from '../model/state';

/**
 * A set of users: bit i is the i-th name of a `UserIndex`. `|`, `&`, `^` and `===` are the set operations, and only the
 * empty set is falsy.
 */
export type UserSet = bigint;

export const NOBODY: UserSet = 0n;

// Each operator on a bigint allocates, and comparing two is a call. These functions avoid allocating where they can,
// which for one person is always.
export const both = (one: UserSet, other: UserSet): UserSet => one && other && (one === other ? one : one & other);

export const either = (one: UserSet, other: UserSet): UserSet =>
  !one ? other : !other || one === other ? one : one | other;

export const minus = (set: UserSet, other: UserSet): UserSet =>
  !set || !other ? set : set === other ? NOBODY : set ^ (set & other);

/** The symmetric difference. */
export const differing = (one: UserSet, other: UserSet): UserSet =>
  !one ? other : !other ? one : one === other ? NOBODY : one ^ other;

/** The users who are in at least `count` of the sets. */
export function inAtLeast(count: number, sets: Iterable<UserSet>): UserSet {
  const inMoreThan = new Array<UserSet>(count).fill(NOBODY);
  for (const set of sets) {
    let carried = set;
    for (let times = 0; carried && times < count; times++) {
      const known = inMoreThan[times] ?? NOBODY;
      inMoreThan[times] = either(known, carried);
      carried = both(known, carried);
    }
  }
  return inMoreThan[count - 1] ?? NOBODY;
}

/** Sets are counted this many users at a time. No sum below can then reach 65,535. */
const CHUNK = 32_768n;
const WHOLE_CHUNK = (1n << CHUNK) - 1n;

/** In each run of twice `bits` bits, the lower half. */
const lowerHalves = (bits: bigint): bigint => WHOLE_CHUNK / ((1n << bits) + 1n);
const [ONES, TWOS, FOURS, EIGHTS] = [lowerHalves(1n), lowerHalves(2n), lowerHalves(4n), lowerHalves(8n)];

/** Adds up neighbouring bits, pairs, and so on, all at once. That is three times as fast as reading the digits. */
export function sizeOf(set: UserSet): number {
  let size = 0;
  for (let rest = set; rest; rest >>= CHUNK) {
    let sums = rest & WHOLE_CHUNK;
    sums -= (sums >> 1n) & ONES;
    sums = (sums & TWOS) + ((sums >> 2n) & TWOS);
    sums = (sums + (sums >> 4n)) & FOURS;
    sums = (sums + (sums >> 8n)) & EIGHTS;
    size += Number(sums % 65_535n);
  }
  return size;
}

/** A number that equal sets share. A `Map` would hash a set by its first 64 users alone. */
export const hashOf = (set: UserSet): number => Number(set % 1_073_741_789n);

const HEX = '0123456789abcdef';
/** The value of each hexadecimal digit, by its code. */
const VALUES = new Uint8Array(128);
for (let digit = 0; digit < HEX.length; digit++) VALUES[HEX.charCodeAt(digit)] = digit;

const DECODER = new TextDecoder();

export function setOfNumbers(numbers: readonly number[]): UserSet {
  if (numbers.length < 16) return numbers.reduce((set, number) => either(set, 1n << BigInt(number)), NOBODY);
  // Each `|` copies the whole set, so many users are written as digits and parsed once.
  const last = numbers.reduce((most, number) => Math.max(most, number)) >> 2;
  const digits = new Uint8Array(last + 1).fill(HEX.charCodeAt(0));
  for (const number of numbers) {
    const at = last - (number >> 2);
    digits[at] = HEX.charCodeAt((VALUES[digits[at] ?? 0] ?? 0) | (1 << (number & 3)));
  }
  return BigInt(`0x${DECODER.decode(digits)}`);
}

/** The numbers of a set's users, in ascending order. */
export function numbersIn(set: UserSet): number[] {
  const hex = set.toString(16);
  const numbers: number[] = [];
  for (let place = 0; place < hex.length; place++) {
    const value = VALUES[hex.charCodeAt(hex.length - 1 - place)] ?? 0;
    for (let digit = value, at = place * 4; digit !== 0; digit >>= 1, at++) if (digit & 1) numbers.push(at);
  }
  return numbers;
}

const indexes = new WeakMap<Registry<User>, UserIndex>();

/** Numbers users by name, so that sets from two states can be compared. */
export class UserIndex {
  readonly names: readonly string[];
  private readonly numbers: ReadonlyMap<string, number>;

  constructor(names: Iterable<string>) {
    this.names = [...new Set(names)].sort(byText);
    this.numbers = new Map(this.names.map((name, number) => [name, number]));
  }

  /** Returns the same index for as long as the users stay the same. */
  static of(users: Registry<User>): UserIndex {
    return remember(indexes, users, () => new UserIndex(users.byName.keys()));
  }

  equals(other: UserIndex): boolean {
    if (this === other) return true;
    return this.names.length === other.names.length && this.names.every((name, at) => name === other.names[at]);
  }

  setOf(names: readonly string[]): UserSet {
    return setOfNumbers(names.map((name) => this.numbers.get(name)).filter((number) => number !== undefined));
  }

  /** In name order. */
  namesIn(set: UserSet): string[] {
    return numbersIn(set).map((number) => this.names[number] ?? '');
  }
}

/** Users in an answer. Their names are spelled out only when asked for; in JSON it is the list of names. */
export class UserList {
  #size: number | undefined;

  constructor(
    readonly set: UserSet,
    readonly userIndex: UserIndex,
  ) {}

  get size(): number {
    return (this.#size ??= sizeOf(this.set));
  }

  names(): string[] {
    return this.userIndex.namesIn(this.set);
  }

  toJSON(): string[] {
    return this.names();
  }
}

/** Reduces the users that an answer names on one object or column to those that the caller may see. */
export type UserFilter = (object: string, users: UserList) => UserList;
