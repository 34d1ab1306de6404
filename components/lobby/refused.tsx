'use client';

import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '@/components/console/read';
import { ButtonLink } from '@/components/ui/button';
import { Empty } from '@/components/ui/notice';
import { Lobby } from '@/components/ui/screen';
import type { Failure } from '@/lib/model/faults';

export function Refused({ failure }: { failure: Failure }): ReactNode {
  const title = messageOf(failure);
  return (
    <Lobby>
      <Empty isPage icon={SearchX} title={title} action={<ButtonLink href="/">Go to the console</ButtonLink>} />
    </Lobby>
  );
}
