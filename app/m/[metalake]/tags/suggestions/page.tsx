import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { Suggestions } from '@/components/suggestions/suggestions';
import { draftSuggestions, savePatterns } from './actions';

export const metadata: Metadata = { title: 'Suggested tags' };

export default function SuggestionsPage(): ReactNode {
  return <Suggestions draftSuggestions={draftSuggestions} savePatterns={savePatterns} />;
}
