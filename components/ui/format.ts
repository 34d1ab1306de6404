import { counted as count } from '@/lib/model/values';

export const number = (value: number): string => value.toLocaleString('en-US');

export { count };

export const people = (value: number): string => count(value, 'person', 'people');

/** `DATA_PRODUCT` as "data product". */
export const lower = (constant: string): string => constant.toLowerCase().replaceAll('_', ' ');

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** In UTC, as policies are. Midnight is left unsaid. */
export function moment(time: number | string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return String(time);
  const day = date.toLocaleDateString('en-GB', { day: 'numeric', month: 'short', year: 'numeric', timeZone: 'UTC' });
  const clock = date.toISOString().slice(11, 16);
  return clock === '00:00' ? day : `${day}, ${clock} UTC`;
}
