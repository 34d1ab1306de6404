import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Settings' };

export { Settings as default } from '@/components/settings/settings';
