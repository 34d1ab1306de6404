import type { Mask, NamedMask } from './vocabulary';

const TEXT = /^\s*(n?(var)?char|character|text|string|citext|n?varchar2)\b/i;
const DATE = /^\s*(date|datetime|timestamp)/i;

/** Equal for two masks exactly when they count as the same. */
export const maskKey = (mask: Mask): string => (typeof mask === 'string' ? mask : `=${mask.expression}`);

/** Whether a mask works on a data type; on any other it gives `NULL`. A column of no stated type is taken to fit. */
export function fitsMask(mask: NamedMask, dataType: string | undefined): boolean {
  if (mask === 'NULLIFY' || dataType === undefined) return true;
  return !dataType.includes('[') && (mask === 'YEAR' ? DATE : TEXT).test(dataType);
}
