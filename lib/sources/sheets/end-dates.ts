/** The end of a person's access, in the spellings that people and spreadsheets write. */
import type { DateOrder } from '../../model/sheet-mapping';
import { DAY_MS, parseTime } from '../../model/time';
import { quote } from '../../model/values';
import { isBlank } from './cells';
import { keyOf } from './headers';

const NO_END = /^(never|none|no|open|permanent|indefinite|ongoing|unlimited|infinity|na|tb[cd])$/i;
const CLOCK =
  /(?:T|,? )(\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?(?:([ap])\.?m\.?)? ?(?:(Z|UTC|GMT)|([+-]\d\d(?::?\d\d)?))?$/i;
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const YEAR_FIRST = /^(\d{4})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[.日]?|(\d\d)(\d\d))$/;
/** With dashes the year has four digits, since 27-01-31 may begin with it. */
const YEAR_LAST = /^(\d\d?)(?:([/.]) ?(\d\d?)\2 ?(\d\d|\d{4})|-(\d\d?)-(\d{4}))$/;
const DAY_AND_NAME =
  /^(?<day>\d\d?)(?:st|nd|rd|th)?[-/. ]*(?:of |de )?(?<month>\p{L}+)[-/., ]*(?:de )?(?<year>\d\d|\d{4})$/iu;
const NAME_AND_DAY = /^(?<month>\p{L}+)[-/. ]+(?<day>\d\d?)(?:st|nd|rd|th)?[-/., ]+(?<year>\d\d|\d{4})$/iu;
/** A date cell that has lost its format shows the days since this one. */
const SERIAL_ZERO = Date.UTC(1899, 11, 30);
const SERIAL = /^([3-7]\d{4})(?:[.,]\d+)?$/;

let months: ReadonlyMap<string, number> | undefined;

/** Made on first use, because loading the languages would slow every start. */
const monthsByName = (): ReadonlyMap<string, number> =>
  (months ??= new Map(
    ['nl', 'pt', 'it', 'es', 'fr', 'de', 'en-GB', 'en-US'].flatMap((language) =>
      (['long', 'short'] as const).flatMap((month) => {
        const { format } = new Intl.DateTimeFormat(language, { month, timeZone: 'UTC' });
        return Array.from({ length: 12 }, (_, at) => [keyOf(format(Date.UTC(2000, at))), at + 1] as const);
      }),
    ),
  ));

type Day = readonly [year: string, month: string | number, day: string];

const twoDigits = (number: string | number): string => String(number).padStart(2, '0');

/** The cell without its weekday and its time of day, and that time as ISO 8601 has it. */
function split(cell: string): { date: string; clock?: string } {
  const text = cell.normalize('NFKC').replace(/\s+/g, ' ').replace(/^'/, '').replace(WEEKDAY, '');
  const [found, hour = '', minute, second = '00', half, utc, offset] = CLOCK.exec(text) ?? [];
  if (!found) return { date: text };
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : hour;
  const [date, clock] = [text.slice(0, -found.length), `${twoDigits(hours)}:${minute}:${second}`];
  // Exports write a plain date with a time of midnight.
  return clock === '00:00:00' && !utc && !offset ? { date } : { date, clock: clock + (offset ?? 'Z') };
}

/** The order that a date such as 31/01/2027 can only have. */
function orderShownBy(cell: string): DateOrder | undefined {
  const [, first, , second, , dashed] = YEAR_LAST.exec(split(cell).date) ?? [];
  const [isFirstDay, isSecondDay] = [Number(first) > 12, Number(second ?? dashed) > 12];
  return isFirstDay === isSecondDay ? undefined : isFirstDay ? 'dayFirst' : 'monthFirst';
}

/** Reads the cells of one column, whose dates all have one order of day and month. */
export class EndDates {
  private readonly orders: ReadonlySet<DateOrder>;

  constructor(cells: readonly string[], chosen?: DateOrder) {
    this.orders = new Set(chosen ? [chosen] : [...new Set(cells)].flatMap((cell) => orderShownBy(cell) ?? []));
  }

  /**
   * When access ends, nothing if it does not, or a sentence that says why the cell cannot be read. A date is the last
   * day with access, in UTC. A time is the moment itself.
   */
  read(cell: string): number | string | undefined {
    if (isBlank(cell) || NO_END.test(cell)) return undefined;
    const { date, clock } = split(cell);
    const day = this.dayOf(date);
    if (typeof day === 'string') return `${quote(cell)} ${day}`;
    const year = Number(day[0].padStart(4, '20'));
    // Personnel systems write "no end" as 9999-12-31 or 4712-12-31.
    if (year >= 3000) return undefined;
    if (year <= 1970) return `${quote(cell)} seems to stand for an empty date. If there is no end, empty the cell.`;
    const time = parseTime(`${year}-${twoDigits(day[1])}-${twoDigits(day[2])}${clock ? `T${clock}` : ''}`);
    if (typeof time === 'string') return `There is no such date as ${quote(cell)}.`;
    return clock ? time : time + DAY_MS;
  }

  private dayOf(date: string): Day | string {
    const [, serial] = SERIAL.exec(date) ?? [];
    const iso = serial ? new Date(SERIAL_ZERO + Number(serial) * DAY_MS).toISOString().slice(0, 10) : date;
    const [, leading, ...rest] = YEAR_FIRST.exec(iso) ?? [];
    if (leading) return [leading, rest[0] ?? rest[2] ?? '', rest[1] ?? rest[3] ?? ''];

    const named = (DAY_AND_NAME.exec(date) ?? NAME_AND_DAY.exec(date))?.groups;
    const month = named && monthsByName().get(keyOf(named.month ?? ''));
    if (named?.year && named.day && month) return [named.year, month, named.day];

    const [, first, separator, ...others] = YEAR_LAST.exec(date) ?? [];
    const [second, year] = others.filter(Boolean);
    if (!first || !second || !year) return 'is not a date. Write it as 2027-01-31.';
    if (this.orders.size > 1)
      return 'is in a column where some dates begin with the day and others with the month. Write them as 2027-01-31.';
    const [
      order = separator === '.' || Number(first) === Number(second) || Number(first) > 12 ? 'dayFirst' : undefined,
    ] = this.orders;
    if (order) return order === 'dayFirst' ? [year, second, first] : [year, first, second];
    const advice = 'Choose the order for the column ("dateOrder" in a mapping), or write dates as 2027-01-31.';
    return `may begin with the day or with the month, and no other date in its column says which. ${advice}`;
  }
}
