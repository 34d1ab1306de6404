import type { Ref } from '@/lib/services/refs';

export const metalakePath = (metalake: string): string => `/m/${encodeURIComponent(metalake)}`;

export type Query = Readonly<Record<string, string | number | undefined>>;

/** Names go in the query, where any text can stand: a path would lose `..` and split at `/`. */
export function screenPath(metalake: string, screen: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]]));
  const search = new URLSearchParams(given).toString();
  return metalakePath(metalake) + (screen && `/${screen}`) + (search && `?${search}`);
}

export function refPath(metalake: string, { kind, name, type }: Ref): string {
  if (type === 'METALAKE') return screenPath(metalake, 'settings');
  switch (kind) {
    case 'object':
      return screenPath(metalake, 'catalog', { object: name });
    case 'policy':
      return screenPath(metalake, 'policies/edit', { name });
    case 'tag':
    case 'collection':
      return screenPath(metalake, `${kind}s`, { name });
    default:
      return screenPath(metalake, 'people', { kind, name });
  }
}
