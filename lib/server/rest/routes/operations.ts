import { z } from 'zod';
import { operations } from '../../../operations';
import { getStore } from '../../../store';
import { route, success } from '../route';

export const OPERATIONS_ROUTES = [
  route(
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
  ),
  route(
    {
      method: 'GET',
      path: '/api/metrics',
      summary: "Get this process's metrics",
      description: "In Prometheus's text format. They hold no names, so any token will do.",
      reply: z.string(),
      gives: ['text/plain'],
    },
    () => operations().metrics(),
  ),
];
