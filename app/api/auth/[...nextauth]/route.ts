import { respond } from '@/lib/api/failure';
import { handleSignIn } from '@/lib/auth/handler';
import { Refusal } from '@/lib/model/faults';

export const dynamic = 'force-dynamic';

export { handleSignIn as GET, handleSignIn as POST };
