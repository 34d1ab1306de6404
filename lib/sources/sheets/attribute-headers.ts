/** The headers of a sheet of people that stand for attributes. */
import { keyOf } from './headers';

/** A comma is part of one of these values, as in "Director, Sales" or "Portland, OR". */
export const WITH_COMMAS =
  'title job_title position job_family company legal_entity employer location office site city'.split(' ');
export const OF_PEOPLE = ['manager', 'manager_email', 'supervisor', 'reports_to'];

/**
 * What says where someone stands in a company. An attribute stays in the history and in exports, so any other column
 * has to be asked for: it may hold a salary or a home address.
 */
const USUAL = [
  ...WITH_COMMAS,
  ...OF_PEOPLE,
  ...(
    'department dept division business_unit org_unit unit organization organisation function domain cost_center ' +
    'cost_centre region sales_region territory sales_territory market area zone country country_code branch store ' +
    'project program brand segment tenant clearance clearance_level security_clearance purpose employee_type ' +
    'employment_type worker_type contract contract_type employee_id manager_id'
  ).split(' '),
];

export const isAmong = (names: readonly string[], name: string): boolean =>
  names.some((one) => keyOf(one) === keyOf(name));

/** The attribute that a header stands for, if it is a known or a usual one. `Regions` and `Region 2` are `region`. */
export function attributeFor(header: string, known: readonly string[]): string | undefined {
  const [, marked] = /^attribute\s*[:.]\s*(.+)$/i.exec(header) ?? [];
  if (marked) return marked;
  const key = keyOf(header);
  const stem = key.replace(/\d+$/, '');
  const keys = [key, stem, stem.replace(/ies$/, 'y'), stem.replace(/s$/, ''), stem.replace(/es$/, ''), `${stem}s`];
  for (const names of [known, USUAL]) {
    for (const wanted of key ? keys : []) {
      const [name, other] = names.filter((name) => keyOf(name) === wanted);
      // Of several, the sync takes the one that is spelt as the header, or else says that it cannot tell.
      if (name) return other ? header : name;
    }
  }
}
