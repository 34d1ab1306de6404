/** One list of all that needs the caller. Each section is read from what its own screen reads, so their counts agree. */
import { z } from 'zod';
import { listParams, pageWithin } from '../paging';
import { type Context, view } from '../view';
import { failingChecks, findingsOf, troubledRollouts } from './faults';
import { approvals, endingAccess, exposedColumns, suggestedTags } from './reminders';
import { type AttentionRow, type Section, type Topic, TOPICS } from './rows';

const SIZE = 12;

/** The worst first. */
const SECTIONS: readonly (readonly [Topic, (context: Context, q: string) => Promise<Section>])[] = [
  ['errors', findingsOf('error')],
  ['rollout', troubledRollouts],
  ['checks', failingChecks],
  ['approvals', approvals],
  ['ending', endingAccess],
  ['sensitive', exposedColumns],
  ['warnings', findingsOf('warning')],
  ['sensitive', suggestedTags],
];

export const attention = view(
  'members',
  z.object({ topic: z.enum(TOPICS).optional(), ...listParams }),
  async (context, { topic: chosen, q, page: wanted }) => {
    const sections = await Promise.all(SECTIONS.map(async ([topic, read]) => ({ topic, ...(await read(context, q)) })));
    const totalOf = (topic?: Topic): number =>
      sections.reduce((sum, section) => (topic && section.topic !== topic ? sum : sum + section.total), 0);

    const total = totalOf(chosen);
    const page = pageWithin(wanted, total, SIZE);
    const items: (AttentionRow & { readonly topic: Topic })[] = [];
    let skip = (page - 1) * SIZE;
    for (const { topic, total: length, rows } of sections) {
      if (chosen && topic !== chosen) continue;
      const end = Math.min(length, skip + SIZE - items.length);
      if (end > skip) items.push(...(await rows(skip, end)).map((row) => ({ ...row, topic })));
      skip = Math.max(0, skip - length);
    }
    const counts = Object.fromEntries(TOPICS.map((topic) => [topic, totalOf(topic)])) as Record<Topic, number>;
    return { items, total, page, size: SIZE, counts };
  },
);
