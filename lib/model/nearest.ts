import { distance } from 'fastest-levenshtein';
import { byText } from './names';
import { quote } from './values';

/** The known names that `wanted` may be a slip for, best first. Letter case costs nothing. */
export function nearest(wanted: string, known: Iterable<string>, most = 3): string[] {
  const target = wanted.toLowerCase();
  const reach = Math.min(4, Math.max(2, Math.floor(target.length / 3)));
  const close: { name: string; cost: number }[] = [];
  for (const name of known) {
    if (Math.abs(name.length - target.length) > reach) continue;
    const cost = distance(target, name.toLowerCase());
    if (cost <= reach && cost < target.length) close.push({ name, cost });
  }
  close.sort((a, b) => a.cost - b.cost || byText(a.name, b.name));
  return close.slice(0, most).map(({ name }) => name);
}

/** `There is no role "Analyst". Did you mean "analyst"?` */
export function notFound(kind: string, wanted: string, known: Iterable<string>): string {
  const offers = nearest(wanted, known).map((name) => JSON.stringify(name));
  return `There is no ${kind} ${quote(wanted)}.${offers.length ? ` Did you mean ${offers.join(' or ')}?` : ''}`;
}
