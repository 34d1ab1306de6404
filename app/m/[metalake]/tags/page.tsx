import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Tags' };

export { Tags as default } from '@/components/tags/tags';
