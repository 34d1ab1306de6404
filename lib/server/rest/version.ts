import { ApiRefusal } from '../../model/api-refusal';
import { quote } from '../../model/values';

export const V2 = 'application/vnd.gravitino.v2+json';

export const versionIn = ({ headers }: Request, header: 'accept' | 'content-type'): string | undefined =>
  /application\/vnd\.gravitino\.v(\d+)\+json/i.exec(headers.get(header) ?? '')?.[1];

export function requireKnownVersion(request: Request): void {
  const version = versionIn(request, 'accept') ?? versionIn(request, 'content-type') ?? '1';
  if (version === '1' || version === '2') return;
  throw new ApiRefusal('UnsupportedOperation', `The API has no version ${quote(version)}.`, 406);
}
