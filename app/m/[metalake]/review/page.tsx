import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Access review' };

export { AccessReview as default } from '@/components/review/access-review';
