'use client';

import { useIsFetching } from '@tanstack/react-query';
import clsx from 'clsx';
import {
  BookOpen,
  CircleUser,
  ClipboardCheck,
  Crown,
  Database,
  Fingerprint,
  GitPullRequestArrow,
  Grid3x3,
  Import,
  KeyRound,
  Layers,
  LayoutDashboard,
  LogOut,
  type LucideIcon,
  Moon,
  Rocket,
  ScrollText,
  Settings,
  ShieldCheck,
  Sun,
  Tag,
  TriangleAlert,
  Users,
} from 'lucide-react';
import { signOut } from 'next-auth/react';
import { useTheme } from 'next-themes';
import { usePathname, useRouter } from 'next/navigation';
import { type ReactNode, use } from 'react';
import { DraftBanner } from '@/components/changes/banner';
import { mayLeave } from '@/components/form/use-leave-guard';
import { useInbox } from '@/components/proposals/use-inbox';
import { Badge } from '@/components/ui/badge';
import { IconButton } from '@/components/ui/button';
import { number } from '@/components/ui/format';
import { Select } from '@/components/ui/inputs';
import { Link } from '@/components/ui/link';
import { Logo } from '@/components/ui/logo';
import { Together } from '@/components/ui/together';
import type { Viewer } from '@/lib/services/view';
import { useConsole } from './context';
import { LensContext, LIVE } from './lens';
import { Palette } from './palette';
import { metalakePath } from './paths';
import { FOREGROUND, useView } from './use-view';

interface Destination {
  readonly screen: string;
  readonly label: string;
  readonly Icon: LucideIcon;
  /** Absent: it is for everyone. */
  readonly isFor?: (viewer: Viewer) => boolean;
  /** It starts a group. */
  readonly apart?: boolean;
}

const oversees = ({ overseesAny }: Viewer): boolean => overseesAny;

const SCREENS: readonly Destination[] = [
  { screen: '', label: 'Overview', Icon: LayoutDashboard },
  { screen: 'access', label: 'My access', Icon: KeyRound },
  { screen: 'owned', label: 'What I own', Icon: Crown },
  { screen: 'simulator', label: 'Simulator', Icon: Grid3x3, apart: true },
  { screen: 'conflicts', label: 'Conflicts', Icon: TriangleAlert, isFor: oversees },
  { screen: 'review', label: 'Access review', Icon: ClipboardCheck, isFor: oversees },
  { screen: 'changes', label: 'Changes', Icon: GitPullRequestArrow },
  {
    screen: 'rollout',
    label: 'Rollout',
    Icon: Rocket,
    isFor: (viewer) => viewer.overseesAny || viewer.isAdministrator,
  },
  { screen: 'policies', label: 'Policies', Icon: ScrollText, apart: true },
  { screen: 'catalog', label: 'Catalog', Icon: Database },
  { screen: 'import', label: 'Import', Icon: Import },
  { screen: 'tags', label: 'Tags', Icon: Tag },
  { screen: 'collections', label: 'Collections', Icon: Layers },
  { screen: 'people', label: 'People', Icon: Users, isFor: ({ knows }) => knows.user || knows.role },
  { screen: 'tests', label: 'Tests', Icon: ShieldCheck, isFor: oversees },
  {
    screen: 'security',
    label: 'Security log',
    Icon: Fingerprint,
    isFor: (viewer) => viewer.seesEveryone || viewer.isAdministrator,
  },
  { screen: 'settings', label: 'Settings', Icon: Settings },
];

export async function leave(): Promise<void> {
  await signOut({ redirect: false });
  // A full load, so that nothing that this person could see stays in the tab's memory.
  location.assign(new URL('/signin', location.href));
}

export function Shell({ metalakes, children }: { metalakes: readonly string[]; children: ReactNode }): ReactNode {
  return (
    <div className="md:flex">
      <a href="#screen" className="fixed -top-20 left-3 z-50 rounded-md border bg-surface px-3 py-2 focus:top-3">
        Skip to the screen
      </a>
      <aside className="top-0 flex shrink-0 flex-col gap-3 border-b bg-surface p-3 md:sticky md:h-screen md:overflow-y-auto md:w-50 md:border-r md:border-b-0">
        <Link href="/" className="flex px-1.5 pt-1.5">
          <Logo />
        </Link>
        <Switcher metalakes={metalakes} />
        <Navigation />
        <Footer />
      </aside>
      <main
        id="screen"
        tabIndex={-1}
        className="min-w-0 flex-1 outline-none [--top:0rem] has-[>section]:[--top:2.75rem]"
      >
        <Progress />
        <DraftBanner />
        <Trouble />
        <Together key={usePathname()}>{children}</Together>
      </main>
    </div>
  );
}

function Switcher({ metalakes }: { metalakes: readonly string[] }): ReactNode {
  const { metalake, viewer } = useConsole();
  const router = useRouter();
  const options = metalakes.map((name) => ({ value: metalakePath(name), label: name }));
  if (viewer.isAdministrator) options.push({ value: '/welcome', label: 'New metalake…' });
  return (
    <Select
      aria-label="Metalake"
      className="name"
      value={metalakePath(metalake)}
      options={options}
      onChange={(path) => mayLeave() && router.push(path)}
    />
  );
}

function Navigation(): ReactNode {
  const { pathTo, viewer } = useConsole();
  const current = usePathname().split('/')[3] ?? '';
  // Counting a draft's errors evaluates all of it after each step, which must not hold up the screen.
  const background = use(LensContext) !== LIVE;
  const errors = useView('findingCounts', viewer.overseesAny ? {} : undefined, { background }).data?.error ?? 0;
  const toDecide = useInbox()?.toDecide ?? 0;
  return (
    <nav aria-label="Screens" className="flex flex-wrap gap-px md:flex-col">
      <Palette />
      {SCREENS.filter(({ isFor }) => isFor?.(viewer) ?? true).map(({ screen, label, Icon, apart }) => (
        <Link
          key={screen}
          href={pathTo(screen, screen === 'changes' && toDecide > 0 ? { tab: 'proposals' } : undefined)}
          aria-current={screen === current ? 'page' : undefined}
          className={clsx(
            'flex h-7 shrink-0 items-center gap-2 rounded-md px-2.5 font-medium text-muted hover:bg-raised hover:text-ink aria-[current]:bg-accent/10 aria-[current]:text-accent',
            apart && 'md:mt-2.5',
          )}
        >
          <Icon className="size-4" />
          <span className="flex-1">{label}</span>
          {screen === 'conflicts' && errors > 0 && <Badge tone="bad">{number(errors)}</Badge>}
          {screen === 'changes' && toDecide > 0 && <Badge tone="accent">{number(toDecide)}</Badge>}
        </Link>
      ))}
    </nav>
  );
}

function Footer(): ReactNode {
  const { viewer, revision, trouble, pathTo } = useConsole();
  const { resolvedTheme, setTheme } = useTheme();
  const flip = (): void => setTheme(resolvedTheme === 'dark' ? 'light' : 'dark');
  return (
    <div className="mt-auto h-21.25 shrink-0 space-y-2">
      <a href="/reference" target="_blank" className="flex items-center gap-1.5 px-2 text-xs text-muted hover:text-ink">
        <BookOpen className="size-3" />
        API reference
      </a>
      <p className="flex items-center gap-2 px-2.5 text-xs text-muted">
        <span className={clsx('size-1.5 rounded-full', trouble ? 'bg-bad' : 'bg-good')} />
        {trouble ? 'Not live' : 'Live'}
        {` · revision ${number(revision)}`}
      </p>
      <div className="flex items-center border-t pt-2">
        <Link
          href={pathTo('account')}
          aria-label={`Account of ${viewer.name}`}
          title={`Account of ${viewer.name}`}
          className="flex h-7 min-w-0 flex-1 items-center gap-2 rounded-md px-2.5 hover:bg-raised"
        >
          <CircleUser className="size-4 shrink-0 text-muted" />
          <span className="name truncate">{viewer.name}</span>
        </Link>
        <IconButton label="Use the dark theme" icon={Moon} onClick={flip} className="dark:hidden" />
        <IconButton label="Use the light theme" icon={Sun} onClick={flip} className="not-dark:hidden" />
        <IconButton label="Sign out" icon={LogOut} onClick={leave} />
      </div>
    </div>
  );
}

/** Appears when any read takes a noticeable time. */
function Progress(): ReactNode {
  if (useIsFetching(FOREGROUND) === 0) return null;
  return (
    <div
      role="progressbar"
      aria-label="Updating"
      className="fixed inset-x-0 top-0 z-50 h-0.5 animate-late overflow-hidden"
    >
      <div className="h-full bg-accent motion-safe:w-1/3 motion-safe:animate-progress" />
    </div>
  );
}

function Trouble(): ReactNode {
  const { trouble } = useConsole();
  if (!trouble) return null;
  return (
    <p role="alert" className="sticky top-0 z-30 bg-bad px-6 py-2 font-medium text-surface">
      {trouble.failure.kind === 'unauthenticated' ? (
        <>
          Your session has ended.{' '}
          <a href="/signin" target="_blank" className="underline">
            Sign in in a new tab
          </a>
          , and what you typed here is kept.
        </>
      ) : (
        `${trouble.message} What you see may be out of date.`
      )}
    </p>
  );
}
