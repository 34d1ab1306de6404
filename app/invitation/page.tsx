import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { Invitation } from '@/components/lobby/invitation';
import { acceptInvitation, readInvitation } from './actions';

export const metadata: Metadata = { title: 'Choose a password' };

export default function InvitationPage(): ReactNode {
  return <Invitation read={readInvitation} accept={acceptInvitation} />;
}
