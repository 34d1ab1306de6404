import { prometheusContentType } from 'prom-client';
import { z } from 'zod';
import { operations } from '../../../operations';
import { getStore } from '../../../store';
import type { Endpoint } from '../../router';
import { errorOf } from '../errors';
import { route, success } from '../route';

/** Open to anyone, so it tells nothing but whether the database answers. */
export const HEALTH: Endpoint = {
  method: 'GET',
  path: '/api/health',
  isOpen: true,
  async run() {
    if (await getStore().isUp()) return Response.json({ status: 'ok' });
    const { status, body } = errorOf({
      kind: 'unavailable',
      faults: [{ message: 'The database cannot be reached.', path: [] }],
    });
    return Response.json({ status: 'unavailable', ...body }, { status });
  },
};

export const READY = route(
  {
    method: 'GET',
    path: '/api/health/ready',
    summary: 'Say whether this server can decide',
    description: 'For a load balancer. It is 503 until the metalakes are loaded, and while the database is away.',
    isOpen: true,
    reply: success({ status: z.literal('ready') }),
  },
  async () => {
    await getStore().requireReady();
    return { status: 'ready' as const };
  },
);

export const METRICS = route(
  {
    method: 'GET',
    path: '/api/metrics',
    summary: "Get this process's metrics",
    description: "In Prometheus's text format. They hold no names, so any token will do.",
    reply: z.string(),
    gives: ['text/plain'],
  },
  async () => new Response(await operations().metrics(), { headers: { 'Content-Type': prometheusContentType } }),
);
