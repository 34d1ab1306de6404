import { Lock, SearchX, Unplug } from 'lucide-react';
import { usePathname, useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { Lacks } from '@/components/authority/lacks';
import { Button, ButtonLink } from '@/components/ui/button';
import { Empty } from '@/components/ui/notice';
import { useConsole } from './context';
import type { ReadError } from './read';

const QUOTED = /"(?:[^"\\\n]|\\.)*"/g;

/** Why a view gave no answer. Where it offers the nearest names for one in the URL, each is a link. */
export function Refusal({ error: { message, failure } }: { error: ReadError }): ReactNode {
  const { refresh } = useConsole();
  const [path, query] = [usePathname(), [...useSearchParams()]];
  const [wanted, ...offers] = message.includes(' Did you mean ')
    ? (message.match(QUOTED) ?? []).map((text) => JSON.parse(text) as string)
    : [];
  const links = (query.some(([, value]) => value === wanted) ? offers : []).map((offer) => (
    <ButtonLink
      key={offer}
      href={`${path}?${new URLSearchParams(query.map(([key, value]) => [key, value === wanted ? offer : value]))}`}
    >
      <span className="name">{offer}</span>
    </ButtonLink>
  ));
  if (failure.missing?.length) {
    return (
      <Empty icon={Lock} title="You lack a privilege to see this">
        <Lacks lacks={failure.missing} />
      </Empty>
    );
  }
  if (failure.kind === 'forbidden') return <Empty icon={Lock} title={message} />;
  if (failure.kind === 'missing' || failure.kind === 'invalid')
    return <Empty icon={SearchX} title={message} action={links.length > 0 && links} />;
  return <Empty icon={Unplug} title={message} action={<Button onClick={() => refresh()}>Try again</Button>} />;
}
