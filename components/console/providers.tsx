'use client';

import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { ThemeProvider } from 'next-themes';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { type ReactNode, useState } from 'react';
import { Toaster } from 'sonner';

// An answer holds until the pulse says otherwise. The server may be on loopback, so "offline" means nothing.
const queries = { staleTime: Infinity, gcTime: 60_000, retry: false, networkMode: 'always' } as const;

/** `nonce` lets the script that sets the theme pass the content security policy. */
export function Providers({ nonce, children }: { nonce?: string; children: ReactNode }): ReactNode {
  const [client] = useState(() => new QueryClient({ defaultOptions: { queries } }));
  return (
    <ThemeProvider attribute="class" disableTransitionOnChange nonce={nonce}>
      <NuqsAdapter>
        <QueryClientProvider client={client}>{children}</QueryClientProvider>
      </NuqsAdapter>
      <Toaster
        position="bottom-center"
        duration={3000}
        toastOptions={{ className: 'border-line! bg-surface! font-sans! text-ink! wrap-anywhere' }}
      />
    </ThemeProvider>
  );
}
