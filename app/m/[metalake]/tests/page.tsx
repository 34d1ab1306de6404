import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Tests' };

export { Checks as default } from '@/components/checks/checks';
