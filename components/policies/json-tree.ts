import { isMapping } from '@/lib/model/values';

/** Any JSON as a form can hold it: keys are values here, so that they can be typed, and can be any text. */
export interface JsonNode {
  readonly key: string;
  readonly type: 'text' | 'number' | 'true' | 'false' | 'null' | 'list' | 'fields';
  readonly text: string;
  readonly items: readonly JsonNode[];
}

export function toTree(value: unknown, key = ''): JsonNode {
  const node = { key, text: '', items: [] };
  if (Array.isArray(value)) return { ...node, type: 'list', items: value.map((item) => toTree(item)) };
  if (isMapping(value))
    return { ...node, type: 'fields', items: Object.entries(value).map(([name, item]) => toTree(item, name)) };
  if (typeof value === 'boolean') return { ...node, type: value ? 'true' : 'false' };
  if (typeof value === 'string' || typeof value === 'number')
    return { ...node, type: typeof value === 'string' ? 'text' : 'number', text: String(value) };
  return { ...node, type: 'null' };
}

export function fromTree({ type, text, items }: JsonNode): unknown {
  if (type === 'list') return items.map(fromTree);
  if (type === 'fields') return Object.fromEntries(items.map((item) => [item.key, fromTree(item)]));
  return { text, number: Number(text), true: true, false: false, null: null }[type];
}

/** What `fromTree` would lose or bend. */
export function treeFaults({ type, text, items }: JsonNode): string[] {
  if (type === 'number')
    return text.trim() !== '' && Number.isFinite(Number(text)) ? [] : [`"${text}" is not a number.`];
  if (type !== 'list' && type !== 'fields') return [];
  const keys = type === 'fields' ? items.map(({ key }) => key) : [];
  const repeated = keys.filter((key, at) => keys.indexOf(key) !== at);
  return [...repeated.map((key) => `The field "${key}" is there twice.`), ...items.flatMap(treeFaults)];
}
