'use client';

import type {} from 'rapidoc/react';
import type { ReactNode } from 'react';
import { DownloadAnchor } from '@/components/ui/button';

const DOCUMENT = '/api/openapi.json';

/** RapiDoc's arrows are `data:` images, which the content security policy refuses, and its grey text is too faint. */
const CORRECTIONS = `
  [class*='-icon']::after, select::picker-icon {
    mask-image: none !important;
    clip-path: polygon(20% 35%, 80% 35%, 50% 70%);
  }
  select { background-image: none !important }
  .nav-bar-header { background: var(--background) }
  :host { --muted-foreground: var(--faint) !important }`;

/** The module defines the element as it loads, which only a browser can do. */
function load(element: HTMLElement | null): void {
  void import('rapidoc').then(() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(CORRECTIONS);
    element?.shadowRoot?.adoptedStyleSheets.push(sheet);
  });
}

/** RapiDoc on the served OpenAPI document. It cannot try a route, as that would write with the reader's session. */
export function Reference(): ReactNode {
  return (
    <div className="flex h-screen flex-col">
      <header className="flex items-center justify-between border-b bg-surface px-4 py-2">
        <h1 className="text-lg font-semibold tracking-tight">API reference</h1>
        <DownloadAnchor href={DOCUMENT}>OpenAPI</DownloadAnchor>
      </header>
      <rapi-doc
        ref={load}
        className="min-h-0 flex-1 [--font-mono:inherit] [--font-sans:inherit]"
        spec-url={DOCUMENT}
        render-style="focused"
        theme="indigo"
        color-scheme="auto"
        show-header="false"
        show-components="true"
        nav-item-overflow="wrap"
        sort-endpoints-by="none"
        default-schema-tab="schema"
        schema-expand-level={2}
        schema-description-expanded="true"
        allow-try="false"
        allow-authentication="false"
        allow-server-selection="false"
      />
    </div>
  );
}
