import { quote } from '../../model/values';
import { fieldNames, fieldOf, leafName, leafOf, leafType, parseUrn, urnKey } from '../datahub/urn';
import type { SheetReader } from './reader';
import type { Subject } from './subject';

/** What a row of DataHub's csv-enricher is about. The DataHub files of the same import know more than an urn says. */
export function urnSubjectOf(sheet: SheetReader): Subject | undefined {
  const resource = sheet.cell('urn');
  const { dataset = resource, path = sheet.cell('column') } = fieldOf(resource) ?? {};
  const urn = parseUrn(dataset);
  if (!urn)
    return sheet.fault(`${quote(resource)} is not an urn, such as urn:li:dataset:(urn:li:dataPlatform:hive,a.b,PROD).`);

  const leaf = leafOf(dataset);
  const place = sheet.options.known?.locate(urnKey(dataset)) ?? (leaf && leafName(leaf));
  if (!place && urn.type === 'dataset')
    return sheet.fault(`The urn ${quote(resource)} lacks its platform, name or environment.`);
  if (!place && urn.type === 'container')
    return sheet.skip(
      `The container ${quote(urn.id)} has no known place. Import it together with DataHub's metadata files.`,
    );
  if (!place) return sheet.skip(`${quote(resource)} is a ${urn.type}, which is not an object here.`);

  const [column, ...inner] = path ? fieldNames(path) : [];
  if (path && (!column || !leaf)) return sheet.fault(`${quote(path)} is not a field of ${quote(dataset)}.`);
  // By its urn alone, a table may as well be a view.
  const type = leaf && leafType(leaf);
  return {
    ...place,
    catalog: sheet.options.catalog ?? place.catalog,
    column,
    isNested: inner.length > 0,
    type: type === 'TABLE' ? undefined : type,
    platform: leaf?.platform,
  };
}
