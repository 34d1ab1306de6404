import { counted as count } from '@/lib/model/values';

export { numberText as number } from '@/lib/model/values';

export { count };

export { countedPeople as people } from '@/lib/model/values';

export const checks = (value: number): string => count(value, 'test or guardrail', 'tests or guardrails');

export { spelledOut as lower } from '@/lib/model/labels';

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export { spokenTime as moment } from '@/lib/model/time';
