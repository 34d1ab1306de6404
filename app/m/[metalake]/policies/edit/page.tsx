import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Policy' };

export { PolicyScreen as default } from '@/components/policies/policy-screen';
