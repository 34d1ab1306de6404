import Form from 'next/form';
import type { ReactNode } from 'react';
import { buttonClass } from '@/components/ui/button';
import { Card, Code } from '@/components/ui/card';
import { Input } from '@/components/ui/inputs';
import { Link } from '@/components/ui/link';
import { Logo } from '@/components/ui/logo';
import { Screen } from '@/components/ui/screen';
import type { OpenApiDocument } from '@/lib/server/rest/openapi';
import { byText } from '@/lib/model/names';
import { OperationRow, type Entry } from './operation';
import { Schema, sectionHref, SHAPES } from './schema';

interface ReferenceProps {
  readonly document: OpenApiDocument;
  readonly section: string;
  readonly search: string;
}

function Routes({ document, section, search }: ReferenceProps): ReactNode {
  const words = search.toLowerCase().split(/\s+/);
  const isWanted = ({ method, path, summary, tags }: Entry): boolean =>
    search
      ? words.every((word) => `${method} ${path} ${summary}`.toLowerCase().includes(word))
      : tags.includes(section);
  const entries = Object.entries(document.paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, rest]) => ({ ...rest, method: method.toUpperCase(), path })),
    )
    .filter(isWanted);
  return (
    <Card className="overflow-hidden">
      {entries.map((entry) => (
        <OperationRow key={entry.operationId} entry={entry} />
      ))}
      {entries.length === 0 && <p className="p-4 text-muted">No route has all of these words.</p>}
    </Card>
  );
}

function Shapes({ document }: Pick<ReferenceProps, 'document'>): ReactNode {
  return Object.entries(document.components.schemas)
    .sort(([a], [b]) => byText(a, b))
    .map(([name, schema]) => (
      <Card key={name} id={name} title={name} hint={schema.description} className="scroll-mt-4">
        <div className="px-4 py-2">
          <Schema schema={schema} />
        </div>
      </Card>
    ));
}

/** The OpenAPI document, for people. */
export function Reference({ document, section: asked, search }: ReferenceProps): ReactNode {
  const sections = [...document.tags.map(({ name }) => name), SHAPES];
  const section = search ? '' : (sections.find((name) => name === asked) ?? sections[0] ?? '');
  return (
    <div className="md:flex">
      <aside className="top-0 flex shrink-0 flex-col gap-3 overflow-y-auto border-b bg-surface p-3 md:sticky md:h-screen md:w-50 md:border-r md:border-b-0">
        <Link href="/" className="flex px-1.5 pt-1.5">
          <Logo />
        </Link>
        <Form action="/reference">
          <Input
            key={search}
            name="q"
            type="search"
            aria-label="Find a route"
            placeholder="Find a route"
            defaultValue={search}
          />
        </Form>
        <nav aria-label="Sections" className="flex flex-wrap gap-px md:flex-col">
          {sections.map((name) => (
            <Link
              key={name}
              href={sectionHref(name)}
              aria-current={name === section ? 'page' : undefined}
              className="flex h-7 items-center rounded-md px-2.5 font-medium text-muted hover:bg-raised hover:text-ink aria-[current]:bg-accent/10 aria-[current]:text-accent"
            >
              {name}
            </Link>
          ))}
        </nav>
      </aside>
      <main className="max-w-6xl min-w-0 flex-1">
        <Screen
          title={`API reference: ${section || `“${search}”`}`}
          lead={
            <>
              Send <Code>Authorization: Bearer TOKEN</Code>. In a path, <Code>…</Code> stands for{' '}
              <Code>{'/api/metalakes/{metalake}'}</Code>.
            </>
          }
          actions={
            <a href="/api/openapi.json" download className={buttonClass({})}>
              Download OpenAPI 3.1
            </a>
          }
        >
          {section === SHAPES ? (
            <Shapes document={document} />
          ) : (
            <Routes document={document} section={section} search={search} />
          )}
        </Screen>
      </main>
    </div>
  );
}
