import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'My access' };

export { MyAccess as default } from '@/components/mine/my-access';
