/** What is read of DataHub's aspects. Any other aspect is counted and skipped. */
import * as z from 'zod';
import { anyMapping } from '../salvage';

const text = z.string().nullish();
const urns = z.array(z.string()).nullish();
const described = z.object({ description: text });

const globalTags = z.object({ tags: z.array(z.object({ tag: z.string() })) });
const glossaryTerms = z.object({ terms: z.array(z.object({ urn: z.string() })) });

const field = z.object({
  fieldPath: z.string(),
  nativeDataType: text,
  description: text,
  globalTags: globalTags.nullish(),
  glossaryTerms: glossaryTerms.nullish(),
});
export type Field = z.infer<typeof field>;

const glossaryInfo = z.object({ name: text, definition: text, parentNode: text });

export const ASPECTS = {
  status: z.object({ removed: z.boolean().nullish() }),
  globalTags,
  glossaryTerms,
  domains: z.object({ domains: z.array(z.string()) }),
  ownership: z.object({ owners: z.array(z.object({ owner: z.string(), type: text, typeUrn: text })) }),
  subTypes: z.object({ typeNames: z.array(z.string()) }),
  container: z.object({ container: z.string() }),
  dataPlatformInstance: z.object({ platform: text, instance: text }),
  datasetProperties: described.extend({ name: text, tags: urns }),
  editableDatasetProperties: described,
  mlModelProperties: described,
  editableMlModelProperties: described,
  schemaMetadata: z.object({ fields: z.array(field) }),
  editableSchemaMetadata: z.object({ editableSchemaFieldInfo: z.array(field) }),
  upstreamLineage: z.object({
    upstreams: z.array(z.object({ dataset: z.string() })).nullish(),
    fineGrainedLineages: z.array(z.object({ upstreams: urns })).nullish(),
  }),
  viewProperties: z.object({ viewLogic: text }),
  containerProperties: described.extend({ name: text, env: text, customProperties: anyMapping.nullish() }),
  editableContainerProperties: described,
  dataPlatformInstanceProperties: described,
  tagProperties: described,
  domainProperties: described.extend({ name: text, parentDomain: text }),
  dataProductProperties: described.extend({
    name: text,
    assets: z.array(z.object({ destinationUrn: z.string() })).nullish(),
  }),
  glossaryTermInfo: glossaryInfo,
  glossaryNodeInfo: glossaryInfo,
  corpUserInfo: z.object({ active: z.boolean().nullish() }),
  corpUserStatus: z.object({ status: z.string() }),
  corpGroupInfo: described.extend({ members: urns, admins: urns, groups: urns }),
  groupMembership: z.object({ groups: z.array(z.string()) }),
  nativeGroupMembership: z.object({ nativeGroups: z.array(z.string()) }),
  roleMembership: z.object({ roles: z.array(z.string()) }),
  dataHubRoleInfo: described,
  /** A policy is read whole or not at all, in policies/. */
  dataHubPolicyInfo: anyMapping.transform((info) => ({ info })),
};
export type AspectName = keyof typeof ASPECTS;

export interface AspectOrigin {
  /** The place of the last record that changed the aspect. */
  readonly place: string;
  /** Some record gave all of it. Otherwise there were only patches. */
  readonly isWhole: boolean;
}

export type Aspects = { [Name in AspectName]?: z.infer<(typeof ASPECTS)[Name]> & AspectOrigin };

const LABELS = ['globalTags', 'glossaryTerms', 'domains', 'ownership'] as const;
const PLACING = ['container', 'dataPlatformInstance', 'subTypes'] as const;
const MEMBERSHIPS = ['groupMembership', 'nativeGroupMembership', 'roleMembership'] as const;

const BY_ENTITY: Record<string, readonly AspectName[]> = {
  dataset: [
    ...LABELS,
    ...PLACING,
    'datasetProperties',
    'editableDatasetProperties',
    'schemaMetadata',
    'editableSchemaMetadata',
    'upstreamLineage',
    'viewProperties',
  ],
  mlModel: [...LABELS, ...PLACING, 'mlModelProperties', 'editableMlModelProperties'],
  container: [...LABELS, ...PLACING, 'containerProperties', 'editableContainerProperties'],
  dataPlatformInstance: [...LABELS, 'dataPlatformInstanceProperties'],
  schemaField: ['globalTags', 'glossaryTerms'],
  tag: ['tagProperties'],
  domain: [...LABELS, 'domainProperties'],
  dataProduct: [...LABELS, 'dataProductProperties'],
  glossaryTerm: [...LABELS, 'glossaryTermInfo'],
  glossaryNode: [...LABELS, 'glossaryNodeInfo'],
  corpuser: [...MEMBERSHIPS, 'corpUserInfo', 'corpUserStatus'],
  corpGroup: [...MEMBERSHIPS, 'corpGroupInfo'],
  dataHubRole: ['dataHubRoleInfo'],
  dataHubPolicy: ['dataHubPolicyInfo'],
};

/** The types of entity that are read, each with its aspects. */
export const MAPPED: ReadonlyMap<string, readonly AspectName[]> = new Map(
  Object.entries(BY_ENTITY).map(([type, names]) => [type, ['status', ...names]]),
);
