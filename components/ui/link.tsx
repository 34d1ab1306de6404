import NextLink from 'next/link';
import type { ComponentProps, ReactNode } from 'react';

/** Every page is drawn for its caller on request, so fetching one ahead costs the server a request and saves nothing. */
export function Link(props: Omit<ComponentProps<typeof NextLink>, 'prefetch'>): ReactNode {
  return <NextLink {...props} prefetch={false} />;
}

/** A link within a sentence. */
export function TextLink(props: ComponentProps<typeof Link>): ReactNode {
  return <Link {...props} className="text-accent underline underline-offset-3" />;
}
