import clsx from 'clsx';
import {
  BookText,
  Box,
  BrainCircuit,
  Columns3,
  Database,
  Eye,
  Files,
  Folder,
  IdCard,
  Landmark,
  Layers,
  type LucideIcon,
  Package,
  Radio,
  ScrollText,
  Server,
  SquareFunction,
  Table2,
  Tag,
  User,
  Users,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Nothing } from '@/components/ui/card';
import { capital, lower } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import type { EntityKind } from '@/lib/model/change';
import { shortName } from '@/lib/model/names';
import { EVERY_OBJECT, isBuiltIn, tagText, type TagValue } from '@/lib/model/tagging';
import type { Ref } from '@/lib/services/refs';
import { useConsole } from './context';

export const KIND_ICONS: Readonly<Record<string, LucideIcon> & Record<EntityKind, LucideIcon>> = {
  user: User,
  group: Users,
  role: IdCard,
  tag: Tag,
  policy: ScrollText,
  collection: Layers,
  METALAKE: Landmark,
  CATALOG: Database,
  SCHEMA: Folder,
  TABLE: Table2,
  VIEW: Eye,
  TOPIC: Radio,
  FILESET: Files,
  MODEL: BrainCircuit,
  FUNCTION: SquareFunction,
  COLUMN: Columns3,
  DATA_PRODUCT: Package,
  GLOSSARY_TERM: BookText,
  PLATFORM: Server,
};

export function KindIcon({ of, className }: { of: Omit<Ref, 'name'>; className?: string }): ReactNode {
  const Icon = KIND_ICONS[of.type ?? ''] ?? KIND_ICONS[of.kind] ?? Box;
  return <Icon aria-hidden className={clsx('size-3.5 shrink-0 text-faint', className)} />;
}

export const kindLabel = ({ kind, type }: Omit<Ref, 'name'>): string =>
  capital(lower(kind === 'policy' ? kind : (type ?? kind)));

/** A long name wraps after its separators rather than inside a word. */
export function Name({ children }: { children: string }): ReactNode {
  return (
    <span className="name">
      {children.split(/(?<=[._:=(])/).flatMap((part, at) => (at === 0 ? [part] : [<wbr key={at} />, part]))}
    </span>
  );
}

interface NameLinkProps {
  readonly to: Ref;
  /** In running text: no icon. */
  readonly bare?: boolean;
  /** An object without its ancestors' names. */
  readonly short?: boolean;
}

/** Plain text where the viewer could not open the page that it would lead to. */
export function NameLink({ to, bare, short }: NameLinkProps): ReactNode {
  const { pathOf, viewer } = useConsole();
  const name = <Name>{short ? shortName(to.name) : to.name}</Name>;
  const isPerson = to.kind === 'user' || to.kind === 'group' || to.kind === 'role';
  if (isPerson && !viewer.knows[to.kind] && !(to.kind === 'user' && to.name === viewer.name)) {
    return (
      <span className={bare ? 'font-medium text-ink' : 'inline-flex max-w-full items-start gap-1.5 align-top'}>
        {!bare && <KindIcon of={to} className="mt-[3px]" />}
        {name}
      </span>
    );
  }
  return (
    <Link
      href={pathOf(to)}
      title={short ? to.name : undefined}
      className={clsx(
        'decoration-line-strong underline-offset-3 hover:text-accent',
        'max-w-full',
        bare ? 'font-medium text-ink underline' : 'inline-flex items-start gap-1.5 align-top hover:underline',
      )}
    >
      {!bare && <KindIcon of={to} className="mt-[3px]" />}
      {name}
    </Link>
  );
}

export function NameLinks({ to }: { to: readonly Ref[] }): ReactNode {
  return to.length === 0 ? <Nothing /> : to.map((ref) => <NameLink key={ref.name} to={ref} />);
}

export function TagChip({ tag, values, struck }: TagValue & { struck?: boolean }): ReactNode {
  return (
    <Link
      href={useConsole().pathOf({ kind: 'tag', name: tag })}
      className={clsx(
        // Inline, so that the comma or full stop after it cannot fall on a line of its own.
        'relative max-w-full rounded box-decoration-clone py-0.5 pr-1.5 pl-5.5 text-xs hover:underline [&_wbr]:hidden',
        struck ? 'bg-raised text-muted line-through' : 'bg-accent/10 text-accent',
      )}
    >
      <Tag aria-hidden className="absolute top-1 left-1.5 size-3" />
      {isBuiltIn({ kind: 'tag', name: tag }) ? EVERY_OBJECT : <Name>{tagText({ tag, values })}</Name>}
    </Link>
  );
}

/** A chip in a sentence moves to the next line whole. These stand in narrow cells, so each may wrap at its separators. */
export function TagChips({ tags }: { tags: readonly TagValue[] }): ReactNode {
  return (
    <span className="flex flex-wrap gap-1 [&_wbr]:inline!">
      {tags.map((tag) => (
        <TagChip key={tag.tag} {...tag} />
      ))}
    </span>
  );
}

/** An object's ancestors, each a link. */
export function Ancestry({ path }: { path: readonly Ref[] }): ReactNode {
  return path.map((ref) => (
    <span key={ref.name} className="inline-flex items-center gap-2 text-muted">
      <NameLink to={ref} short />
      <span aria-hidden className="text-line-strong">
        /
      </span>
    </span>
  ));
}
