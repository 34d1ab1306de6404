import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Suggested tags' };

export { Suggestions as default } from '@/components/suggestions/suggestions';
