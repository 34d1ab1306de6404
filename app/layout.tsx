import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { Providers } from '@/components/console/providers';
import './globals.css';

export const metadata: Metadata = {
  title: { default: 'Tagwarden', template: '%s · Tagwarden' },
  description: 'Who can read what, why, and what a change would do.',
};

export const dynamic = 'force-dynamic';

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en" suppressHydrationWarning>
      <body>
        <Providers>{children}</Providers>
      </body>
    </html>
  );
}
