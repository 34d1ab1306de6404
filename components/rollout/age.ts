import { count } from '@/components/ui/format';

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

/** `now` is the server's, as the browser's clock may be wrong. */
export function ageText(at: number, now: number): string {
  const unit = UNITS.find(([, length]) => now - at >= length);
  return unit ? `${count(Math.floor((now - at) / unit[1]), unit[0])} ago` : 'just now';
}
