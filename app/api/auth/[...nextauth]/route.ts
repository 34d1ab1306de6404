import { handleSignIn } from '@/lib/auth/handler';

export const dynamic = 'force-dynamic';

export { handleSignIn as GET, handleSignIn as POST };
