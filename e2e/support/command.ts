import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect } from '@playwright/test';
import { ADMIN_TOKEN } from '../api/support/client';
import type { TestServer } from './server';

/** Starts the real command against a server, with its standard input left open. */
export function startCommand(url: string, token: string, args: string[], env = {}) {
  const child = spawn(process.execPath, ['bin/tagwarden.js', ...args], {
    env: { ...process.env, TAGWARDEN_URL: url, TAGWARDEN_TOKEN: token, ...env },
  });
  const said = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (chunk) => (said[name] += chunk));
  return {
    stdin: child.stdin,
    asked: () => expect.poll(() => said.stderr, { timeout: 60_000 }).toContain('[y/N]'),
    done: once(child, 'close').then(([status]) => ({ status, ...said })),
  };
}

/** As the administrator of a server that was started with `ADMIN_TOKEN`. */
export const start = (server: TestServer, args: string[], env = {}) => startCommand(server.url, ADMIN_TOKEN, args, env);

export function run(server: TestServer, args: string[], env = {}) {
  const { stdin, done } = start(server, args, env);
  stdin.end();
  return done;
}
