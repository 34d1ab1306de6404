import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'What I own' };

export { MyOwnerships as default } from '@/components/mine/my-ownerships';
