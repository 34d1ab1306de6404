import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Changes' };

export { Changes as default } from '@/components/changes/changes';
