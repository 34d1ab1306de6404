'use client';

import { CloudOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Empty } from '@/components/ui/notice';
import { Lobby } from '@/components/ui/screen';

export default function ErrorPage(): ReactNode {
  return (
    <Lobby>
      <Empty
        isPage
        icon={CloudOff}
        title="This page could not be shown"
        action={<Button onClick={() => location.reload()}>Try again</Button>}
      >
        The server or its database may be down. If not, the server’s log or the browser’s console says what went wrong.
      </Empty>
    </Lobby>
  );
}
