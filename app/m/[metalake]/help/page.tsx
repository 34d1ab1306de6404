import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Help' };

export { Help as default } from '@/components/help/help';
