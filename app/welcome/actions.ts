'use server';

import { z } from 'zod';
import { attempt } from '@/lib/server/failure';
import { requireActor } from '@/lib/auth';
import { loadBundle, refreshSample } from '@/lib/changes';
import { parseOrRefuse } from '@/lib/model/definitions';
import type { Result } from '@/lib/model/faults';
import { basisOf, getStore, requireAdministrator } from '@/lib/store';

const Start = z.object({
  /** By default the bundle's own. */
  name: z.string().optional(),
  bundle: z.object({ file: z.string(), text: z.string(), isSample: z.boolean() }).optional(),
});

/** Answers with the new metalake's name. */
export async function createMetalake(start: z.input<typeof Start>): Promise<Result<string>> {
  return attempt(async () => {
    const actor = await requireActor();
    requireAdministrator(actor, 'create a metalake');
    const { name, bundle } = parseOrRefuse(Start, start);
    const loaded = bundle && (await loadBundle(bundle.text, bundle.file));
    const changes = loaded
      ? [...loaded.changes, ...(bundle.isSample ? refreshSample(loaded.state, Date.now()) : [])]
      : [];
    const message = bundle ? `Loaded ${bundle.file}` : 'Started empty';
    const provenance = { route: 'console', message, basis: basisOf(changes) };
    const store = await getStore();
    return (await store.createMetalake(actor, name ?? loaded?.state.name ?? '', changes, provenance)).state.name;
  });
}
