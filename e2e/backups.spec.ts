import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { copyEmptyDatabase } from '../test/empty-database';
import { QUICK_WASM } from '../test/node-flags.js';
import { TestServer } from './support/server';

test('a server backs itself up if asked to, and its backup brings back a damaged folder @thorough', async () => {
  const server = new TestServer({ bundle: 'cases/owners.yaml', env: { TAGWARDEN_BACKUP_MINUTES: '0.01' } });
  const inData = (...names) => join(server.data, ...names);
  const backups = () =>
    existsSync(inData('backups')) ? readdirSync(inData('backups')).filter((name) => name.endsWith('.backup')) : [];
  try {
    await server.start();
    expect(server.output).toContain(`The encryption key is in ${inData('secret.key')}`);
    expect(server.output).toContain(`a backup goes to ${inData('backups')}`);
    await expect.poll(backups, { timeout: 90_000 }).toHaveLength(1);
    await server.kill();

    writeFileSync(inData('database/global/pg_control'), '');
    expect(await server.launch()).toBe(2);
    expect(server.output).toContain('If it is damaged, see `tagwarden restore --help`');

    renameSync(inData('database'), inData('damaged'));
    copyEmptyDatabase(server.data);
    const args = [...QUICK_WASM, 'bin/tagwarden.js', 'restore', inData('backups', backups()[0]), '--data', server.data];
    expect(spawnSync(process.execPath, args, { env: { ...process.env, DATABASE_URL: '' } }).status).toBe(0);
    await server.start({});
    expect(server.output).toContain('The store is not empty');
    expect(server.output).not.toMatch(/a backup goes to|WARNING/);
  } finally {
    await server.dispose();
  }
});
