import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Simulator' };

export { Simulator as default } from '@/components/simulator/simulator';
