import { hashOf, numbersIn, setOfNumbers, type UserSet } from '../engine';
import { remember } from '../model/maps';
import { byText } from '../model/names';
import { setDigester } from './set-digest';

/** Some of the engine's logins. Within one `Intended`, the same logins are the same object, so it can key a `Map`. */
export interface Audience {
  /** Counts from 0. It means nothing in another `Intended`, and nor does `set`. */
  readonly id: number;
  readonly set: UserSet;
  /** The logins, in order. */
  readonly logins: readonly string[];
  has(login: string): boolean;
  /** The same for the same logins, in any `Intended`. Much quicker to work out than `logins`. */
  digest(): string;
}

/** Numbers logins, so that a set of them is a `bigint`, and makes one `Audience` for each set. */
export class Audiences {
  private readonly numbers: Map<string, number>;
  private readonly known = new Map<number, Audience[]>();
  private made = 0;
  private digester: ((set: UserSet) => string) | undefined;

  /** `names` holds the login that each bit stands for, or '' for a bit that is not used. */
  constructor(readonly names: string[]) {
    this.numbers = new Map(names.map((name, number) => [name, number]));
  }

  setOf(logins: Iterable<string>): UserSet {
    return setOfNumbers(Array.from(logins, (login) => this.numberOf(login)));
  }

  /** Gives a function that turns a set under another numbering into one under this. */
  translator(names: readonly string[]): (set: UserSet) => UserSet {
    const numbers = names.map((name, number) => (name === '' ? number : this.numberOf(name)));
    if (numbers.every((ours, theirs) => ours === theirs)) return (set) => set;
    return (set) => setOfNumbers(numbersIn(set).flatMap((number) => numbers[number] ?? []));
  }

  of(set: UserSet): Audience {
    const alike = remember(this.known, hashOf(set), () => []);
    const found = alike.find((audience) => audience.set === set);
    if (found) return found;
    let logins: string[] | undefined;
    let members: Set<string> | undefined;
    const spell = (): string[] => numbersIn(set).map((number) => this.names[number] ?? '');
    const audience: Audience = {
      id: this.made++,
      set,
      has: (login) => (members ??= new Set(audience.logins)).has(login),
      digest: () => (this.digester ??= setDigester(this.names))(set),
      get logins() {
        return (logins ??= spell().sort(byText));
      },
    };
    alike.push(audience);
    return audience;
  }

  /** A login that no user has any more gets the next number. */
  private numberOf(login: string): number {
    return remember(this.numbers, login, () => {
      this.digester = undefined;
      return this.names.push(login) - 1;
    });
  }
}
