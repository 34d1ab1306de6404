import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Rollout' };

export { Rollout as default } from '@/components/rollout/rollout';
