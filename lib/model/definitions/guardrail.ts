import type { z } from 'zod';
import { mapping, name } from './fields';
import { ScopeDef, SubjectsDef } from './policy';

/** Nobody outside `except` reads anything tagged this in clear. */
export const GuardrailDef = mapping({
  name,
  tag: name,
  value: name.optional(),
  except: SubjectsDef.optional(),
  scope: ScopeDef.optional(),
});
export type GuardrailDef = z.infer<typeof GuardrailDef>;
