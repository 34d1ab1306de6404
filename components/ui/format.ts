import { counted as count } from '@/lib/model/values';

export const number = (value: number): string => value.toLocaleString('en-US');

export { count };

export const people = (value: number): string => count(value, 'person', 'people');

export const checks = (value: number): string => count(value, 'test or guardrail', 'tests or guardrails');

/** `DATA_PRODUCT` as "data product". */
export const lower = (constant: string): string => constant.toLowerCase().replaceAll('_', ' ');

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export { spokenTime as moment } from '@/lib/model/time';
