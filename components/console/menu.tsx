import { CircleHelp, CircleUser, LogOut, Moon, Sun } from 'lucide-react';
import { useTheme } from 'next-themes';
import { usePathname, useRouter } from 'next/navigation';
import { type ReactNode, use } from 'react';
import { mayLeave } from '@/components/form/use-leave-guard';
import { useInbox } from '@/components/proposals/use-inbox';
import { Badge } from '@/components/ui/badge';
import { IconButton } from '@/components/ui/button';
import { number } from '@/components/ui/format';
import { Select } from '@/components/ui/inputs';
import { Link } from '@/components/ui/link';
import { Logo } from '@/components/ui/logo';
import { useConsole } from './context';
import { LensContext, LIVE } from './lens';
import { Palette } from './palette';
import { metalakePath } from './paths';
import { governs, menuOf, type ScreenName, SCREENS } from './screens';
import { leave } from './sign-out';
import { useView } from './use-view';

const ITEM =
  'flex h-6.5 [@media(height<800px)]:h-6 shrink-0 items-center gap-2 rounded-md px-2.5 font-medium text-muted hover:bg-raised hover:text-ink aria-[current]:bg-accent/10 aria-[current]:text-accent';

const useCurrent = (): ((screen: string) => 'page' | undefined) => {
  const current = usePathname().split('/')[3] ?? '';
  return (screen) => (screen === current ? 'page' : undefined);
};

export function Menu({ metalakes }: { metalakes: readonly string[] }): ReactNode {
  return (
    <aside className="top-0 flex shrink-0 flex-col gap-2 border-b bg-surface px-3 py-2 md:sticky md:h-screen md:w-50 md:border-r md:border-b-0">
      <Link href="/" className="flex px-1.5 py-1">
        <Logo />
      </Link>
      <Switcher metalakes={metalakes} />
      <Navigation />
      <Footer />
    </aside>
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
      title="The metalake, or workspace, that you are in"
      className="name"
      value={metalakePath(metalake)}
      options={options}
      onChange={(path) => mayLeave() && router.push(path)}
    />
  );
}

function Navigation(): ReactNode {
  const { pathTo, viewer, abilities } = useConsole();
  const who = { ...viewer, ...abilities };
  const currentIf = useCurrent();
  // Counting a draft's errors evaluates all of it after each step, which must not hold up the screen.
  const background = use(LensContext) !== LIVE;
  const errors = useView('findingCounts', viewer.overseesAny ? {} : undefined, { background }).data?.error ?? 0;
  const toDecide = useInbox()?.toDecide ?? 0;
  const item = (screen: ScreenName): ReactNode => {
    const { label, Icon } = SCREENS[screen];
    const query = screen === 'changes' && (toDecide > 0 || !governs(who)) ? { tab: 'proposals' } : undefined;
    return (
      <Link key={screen} href={pathTo(screen, query)} aria-current={currentIf(screen)} className={ITEM}>
        <Icon className="size-4" />
        <span className="flex-1">{label}</span>
        {screen === 'conflicts' && errors > 0 && <Badge tone="bad">{number(errors)}</Badge>}
        {screen === 'changes' && toDecide > 0 && <Badge tone="accent">{number(toDecide)}</Badge>}
      </Link>
    );
  };
  return (
    <nav
      aria-label="Screens"
      className="-m-1 flex flex-wrap p-1 md:flex-col md:flex-nowrap md:overflow-y-auto md:*:shrink-0"
    >
      <Palette />
      {menuOf(who).map(({ job, screens }) => (
        <div key={job ?? ''} role={job && 'group'} aria-label={job} className="flex flex-wrap md:flex-col">
          {job && (
            <p aria-hidden className="px-2.5 pt-2 text-[11px] leading-4.5 font-medium text-faint max-md:hidden">
              {job}
            </p>
          )}
          {screens.map(item)}
        </div>
      ))}
    </nav>
  );
}

function Footer(): ReactNode {
  const { viewer, revision, trouble, pathTo } = useConsole();
  const { resolvedTheme, setTheme } = useTheme();
  const flip = (): void => setTheme(resolvedTheme === 'dark' ? 'light' : 'dark');
  return (
    <div className="mt-auto h-21.25 shrink-0">
      <Link href={pathTo('help')} aria-current={useCurrent()('help')} className={ITEM}>
        <CircleHelp className="size-4" />
        Help
      </Link>
      <p
        title="Screens follow every change as it is made. Each saved change is a new revision."
        className="flex h-6 items-center gap-2 px-2.5 text-xs text-muted"
      >
        <span className={`mx-1.25 size-1.5 rounded-full ${trouble ? 'bg-bad' : 'bg-good'}`} />
        {trouble ? 'Not live' : 'Live'}
        {` · revision ${number(revision)}`}
      </p>
      <div className="flex items-center border-t pt-1.5">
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
