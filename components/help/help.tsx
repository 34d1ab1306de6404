'use client';

import { BookOpen, Grid3x3, ScrollText, Tag } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Rows } from '@/components/console/lists';
import { isOffered, SCREENS } from '@/components/console/screens';
import { useUrlListing } from '@/components/console/use-url';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Blank } from '@/components/ui/notice';
import { Screen } from '@/components/ui/screen';
import { SearchBox } from '@/components/ui/search-box';
import { matcher } from '@/lib/model/names';
import { TOPICS } from './glossary';
import { TASKS } from './tasks';
import { Definition } from './term';

const IDEAS = [
  {
    Icon: Tag,
    title: 'Tags say what data is',
    text: 'A column is tagged pii, a schema certified. Everything inside a tagged object inherits the tag.',
  },
  {
    Icon: ScrollText,
    title: 'Policies say who gets what',
    text: 'A policy allows, denies, filters or masks whatever has its tag. Tag a new table, and the policies follow.',
  },
  {
    Icon: Grid3x3,
    title: 'Every decision has a reason',
    text: 'Nothing is readable until a rule allows it, and a deny beats an allow. Explain shows the rules that counted.',
  },
];

function Tasks(): ReactNode {
  const { viewer, abilities, pathTo } = useConsole();
  const who = { ...viewer, ...abilities };
  const tasks = TASKS.filter(({ screen, isFor }) => isOffered(screen, who) && (isFor?.(who) ?? true));
  return (
    <Card title="How do I…">
      <Rows>
        {tasks.map(({ goal, how, screen, query }) => (
          <li key={goal} className="px-4 py-2.5">
            <Link href={pathTo(screen, query)} className="font-medium text-accent hover:underline">
              {goal}
            </Link>
            <p className="text-muted">
              <span className="text-ink">{SCREENS[screen].label}:</span> {how}
            </p>
          </li>
        ))}
        <li className="px-4 py-2.5">
          <p className="font-medium">Find any name</p>
          <p className="text-muted">Press ⌘K or Ctrl+K, and type a table, column, tag, policy or person.</p>
        </li>
      </Rows>
    </Card>
  );
}

function Glossary(): ReactNode {
  const listing = useUrlListing();
  const matches = matcher(listing.text);
  const topics = Object.entries(TOPICS)
    .map(([topic, entries]) => ({
      topic,
      entries: Object.values(entries).filter(({ term, means }) => matches(`${term} ${means}`)),
    }))
    .filter(({ entries }) => entries.length > 0);
  return (
    <Card
      title="Glossary"
      hint="On any screen, a word with a dotted line opens its definition."
      actions={<SearchBox label="Search words" className="w-44" of={listing} />}
    >
      {topics.length === 0 && <Blank>Nothing matches “{listing.text}”.</Blank>}
      {topics.map(({ topic, entries }) => (
        <div key={topic} className="border-b last:border-0">
          <h3 className="bg-canvas/60 px-4 py-1.5 text-xs font-medium text-muted">{topic}</h3>
          <dl>
            {entries.map((entry) => (
              <div key={entry.term} className="grid grid-cols-[8rem_minmax(0,1fr)] gap-4 border-t px-4 py-2">
                <dt className="font-medium">{entry.term}</dt>
                <dd>
                  <Definition of={entry} />
                </dd>
              </div>
            ))}
          </dl>
        </div>
      ))}
    </Card>
  );
}

export function Help(): ReactNode {
  const reference = (
    <ButtonLink icon={BookOpen} href="/reference" target="_blank">
      API reference
    </ButtonLink>
  );
  return (
    <Screen title="Help" lead="How Tagwarden works, where to do what, and what its words mean." actions={reference}>
      <div className="grid gap-4 md:grid-cols-3">
        {IDEAS.map(({ Icon, title, text }) => (
          <Card key={title} className="p-4">
            <h2 className="mb-1 flex items-center gap-2 font-semibold">
              <Icon className="size-4 shrink-0 text-accent" />
              {title}
            </h2>
            <p className="text-muted">{text}</p>
          </Card>
        ))}
      </div>
      <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]">
        <Tasks />
        <Glossary />
      </div>
    </Screen>
  );
}
