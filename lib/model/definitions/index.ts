/** Each thing as a bundle spells it, by names. Rules that join fields or look names up are in lib/changes. */
export { AttributesDef } from './attributes';
export { BundleDef } from './bundle';
export { CollectionDef, ColumnDef, MetalakeDef, ObjectDef, ReviewedDef, TagDef, ViewSourceDef } from './catalog';
export { GuardrailDef } from './guardrail';
export { OriginDef } from './origins';
export { OwnerDef } from './owners';
export { GrantDef, GroupDef, RoleDef, UserDef } from './people';
export * from './policy';
export { RequestDef, TestDef, timed, toRequest, WhatDef, WhoDef } from './request';
export { parseOrRefuse, readShape } from './shape';
