import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Import' };

export { Import as default } from '@/components/imports/import';
