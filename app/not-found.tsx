import { Compass } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { Empty } from '@/components/ui/notice';
import { Lobby } from '@/components/ui/screen';

export default function NotFound(): ReactNode {
  return (
    <Lobby>
      <Empty
        isPage
        icon={Compass}
        title="There is no page at this address"
        action={<ButtonLink href="/">Go to the console</ButtonLink>}
      />
    </Lobby>
  );
}
