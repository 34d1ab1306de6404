import { SAMPLE } from '../support/sample';

const ORDERS = 'lakehouse.finance.orders';

/** Each page of a metalake, with what it says when there is nothing to show, and the queries that give its screens. */
export const PAGES: Record<string, { empty?: string; queries?: string[] }> = {
  '': { empty: 'First steps', queries: ['', '?topic=sensitive', '?show=clear'] },
  '/access': { empty: 'You can read nothing yet' },
  '/account': { empty: 'No tokens' },
  '/catalog': {
    empty: 'The catalog is empty',
    queries: ['?object=lakehouse.finance', `?object=${ORDERS}`, '?q=email', '?tag=sensitivity'],
  },
  '/changes': {
    empty: 'No drafts are open',
    queries: ['', '?tab=proposals', '?tab=history', '?tab=future', '?revision=1'],
  },
  '/collections': { empty: 'No collections yet' },
  '/conflicts': {
    empty: 'Nobody is blocked by a conflict',
    queries: ['', '?q=payroll_journal', '?q=trade_fair_leads', '?severity=warning'],
  },
  '/help': {},
  '/import': { empty: 'Choose a file or a database to start' },
  '/owned': {},
  '/people': {
    queries: [
      '?kind=user&name=alice.moreau',
      '?kind=group&name=finance',
      '?kind=role&name=support_agent',
      '?kind=attribute&name=region',
    ],
  },
  '/policies': { empty: 'No policies yet', queries: ['', '?tag=pii&sort=people&desc=true'] },
  '/policies/edit': {
    queries: [
      '',
      '?name=hash_contact_details',
      '?name=owners_edit_tags',
      '?name=carriers_read_shared',
      '?name=deny_restricted',
      '?name=purge_after_retention',
    ],
  },
  '/review': { empty: 'Nobody can read this' },
  '/rollout': { empty: 'No database enforces these policies yet' },
  '/security': {},
  '/settings': {},
  '/simulator': {
    empty: 'There are no objects here yet',
    queries: [
      '',
      '?by=user&under=lakehouse.finance',
      `?view=object&object=${ORDERS}`,
      '?view=person&user=alice.moreau&at=2020-01-01T00:00:00Z&roles=["analyst"]',
    ],
  },
  '/tags': { empty: 'No tags yet', queries: ['?name=pii'] },
  '/tags/suggestions': { empty: 'Nothing to suggest' },
  '/tests': { empty: 'None yet' },
};

export const screensOf = (page: string): string[] =>
  (PAGES[page].queries ?? ['']).map((query) => SAMPLE + page + query);

/** The pages outside any metalake, by whether they take a session. `/` only leads on. */
export const OUTSIDE = { signedIn: ['/', '/welcome', '/reference'], signedOut: ['/signin', '/invitation'] };

/** Addresses of things that are not there, with what the console says. */
export const MISSING = {
  ...Object.fromEntries(
    [
      '/catalog?object=nowhere',
      '/changes?draft=999',
      '/changes?proposal=999',
      '/changes?revision=999',
      '/collections?name=nowhere',
      '/conflicts?finding=nowhere',
      '/import?import=999',
      '/people?name=nowhere',
      '/policies/edit?name=nowhere',
      '/review?user=nowhere',
      '/rollout?target=nowhere',
      '/simulator?view=object&object=nowhere',
      '/tags?name=nowhere',
    ].map((path) => [SAMPLE + path, /There is no |no longer/]),
  ),
  '/nowhere': 'There is no page at this address',
  '/m/nowhere': 'nowhere',
};
