import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Policies' };

export { Policies as default } from '@/components/policies/policies';
