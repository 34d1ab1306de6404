import type { NextAuthOptions } from 'next-auth';
import CredentialsProvider from 'next-auth/providers/credentials';
import { isRefusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { signInSetup } from './setup';
import { checkPassword, type Proof } from './sign-in';

declare module 'next-auth' {
  interface User {
    proof: Proof;
  }
  interface Session {
    proof?: Proof;
  }
}

const byPassword = CredentialsProvider({
  credentials: { username: {}, password: { type: 'password' } },
  async authorize(fields) {
    const { username, password } = fields ?? {};
    if (typeof username !== 'string' || typeof password !== 'string') return null;
    try {
      const proof = await checkPassword(username, password);
      return proof ? { id: username, name: username, proof } : null;
    } catch (error) {
      // next-auth shows the caller the message of whatever is thrown.
      if (isRefusal(error)) throw error;
      console.error(error);
      throw new Error('Signing in failed because of a fault in the server.');
    }
  },
});

export function authOptions(): NextAuthOptions {
  return {
    secret: signInSetup().secret,
    providers: [byPassword],
    session: { strategy: 'jwt', maxAge: LIMITS.sessionSeconds },
    pages: { signIn: '/signin', error: '/signin' },
    callbacks: {
      jwt: ({ token, user }) => (user ? { ...token, proof: user.proof } : token),
      session: ({ session, token }) => ({ ...session, proof: token.proof as Proof | undefined }),
    },
    logger: {
      // An expired cookie, or one from another server on this host, only means "not signed in".
      error: (code, details) => code === 'JWT_SESSION_ERROR' || console.error(code, details),
    },
  };
}
