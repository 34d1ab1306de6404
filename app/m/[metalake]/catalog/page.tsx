import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Catalog' };

export { Catalog as default } from '@/components/catalog/catalog';
