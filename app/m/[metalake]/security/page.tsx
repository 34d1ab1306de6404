import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Security log' };

export { SecurityLog as default } from '@/components/account/security-log';
