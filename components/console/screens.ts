import {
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
  type LucideIcon,
  Rocket,
  ScrollText,
  Settings,
  ShieldCheck,
  Tag,
  TriangleAlert,
  Users,
} from 'lucide-react';
import type { Abilities } from '@/lib/services/console/abilities';
import type { Viewer } from '@/lib/services/view';

export type Audience = Viewer & Abilities;

interface Destination {
  readonly label: string;
  readonly Icon: LucideIcon;
  /** Absent: it is for everyone. */
  readonly isFor?: (who: Audience) => boolean;
}

const oversees = (who: Audience): boolean => who.overseesAny;
const administers = (who: Audience): boolean => who.seesEveryone || who.isAdministrator;
export const governs = (who: Audience): boolean => who.edits || who.overseesAny || who.isAdministrator;

/** By the screen's path. */
export const SCREENS = {
  '': { label: 'Overview', Icon: LayoutDashboard },
  access: { label: 'My access', Icon: KeyRound },
  owned: { label: 'What I own', Icon: Crown, isFor: (who) => who.owns },
  policies: { label: 'Policies', Icon: ScrollText },
  catalog: { label: 'Catalog', Icon: Database },
  tags: { label: 'Tags', Icon: Tag },
  collections: { label: 'Collections', Icon: Layers, isFor: (who) => governs(who) || who.owns },
  people: { label: 'People', Icon: Users, isFor: ({ knows }) => knows.user || knows.role },
  import: { label: 'Import', Icon: Import, isFor: (who) => who.edits || who.isAdministrator },
  simulator: { label: 'Simulator', Icon: Grid3x3 },
  conflicts: { label: 'Conflicts', Icon: TriangleAlert, isFor: oversees },
  tests: { label: 'Tests', Icon: ShieldCheck, isFor: oversees },
  review: { label: 'Access review', Icon: ClipboardCheck, isFor: oversees },
  changes: { label: 'Changes', Icon: GitPullRequestArrow },
  rollout: { label: 'Rollout', Icon: Rocket, isFor: (who) => who.overseesAny || who.isAdministrator },
  security: { label: 'Security log', Icon: Fingerprint, isFor: administers },
  settings: { label: 'Settings', Icon: Settings, isFor: (who) => administers(who) || who.configures },
} satisfies Record<string, Destination>;

export type ScreenName = keyof typeof SCREENS;

export function isOffered(screen: ScreenName, who: Audience): boolean {
  const { isFor }: Destination = SCREENS[screen];
  return isFor?.(who) ?? true;
}

export interface MenuGroup {
  readonly job?: string;
  readonly screens: readonly ScreenName[];
}

const FOR_GOVERNORS: readonly MenuGroup[] = [
  { screens: [''] },
  { job: 'Govern', screens: ['policies', 'catalog', 'tags', 'collections', 'people', 'import'] },
  { job: 'Check', screens: ['simulator', 'conflicts', 'tests', 'review'] },
  { job: 'Approve and enforce', screens: ['changes', 'rollout'] },
  { job: 'Mine', screens: ['access', 'owned'] },
  { job: 'Administer', screens: ['security', 'settings'] },
];

const FOR_READERS: readonly MenuGroup[] = [
  { screens: [''] },
  { job: 'Mine', screens: ['access', 'owned', 'simulator', 'changes'] },
  { job: 'Browse', screens: ['catalog', 'tags', 'policies', 'collections', 'people'] },
];

/** The screens that this person can use, grouped by job. */
export const menuOf = (who: Audience): MenuGroup[] =>
  (governs(who) ? FOR_GOVERNORS : FOR_READERS)
    .map(({ job, screens }) => ({ job, screens: screens.filter((screen) => isOffered(screen, who)) }))
    .filter(({ screens }) => screens.length > 0);
