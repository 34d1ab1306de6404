import * as z from 'zod';
import { mapping, name } from './fields';

/** Either `user` or `group`. */
export const OwnerDef = mapping({ user: name.optional(), group: name.optional(), type: name.optional() });
export type OwnerDef = z.infer<typeof OwnerDef>;

export const owners = z.array(OwnerDef).optional();
