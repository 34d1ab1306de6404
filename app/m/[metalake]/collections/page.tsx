import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Collections' };

export { Collections as default } from '@/components/collections/collections';
