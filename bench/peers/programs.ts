/** The peers that are programs. They are 200 MB that only the benchmark needs, so they are kept outside the project. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { findProgram, run } from '../../scripts/project.js';

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'tagwarden');
const [OPA_VERSION, CERBOS_VERSION] = ['1.17.0', '0.55.0'];
const OPA_FOLDER = join(CACHE, `opa-${OPA_VERSION}`);
const CERBOS_FOLDER = join(CACHE, `cerbos-${CERBOS_VERSION}`);
const CERBOS_BUILD = `cerbos-${process.platform}-${process.arch}`;

export const OPA = join(OPA_FOLDER, 'bin/opa');
export const CERBOS = join(CERBOS_FOLDER, 'node_modules/@cerbos', CERBOS_BUILD, CERBOS_BUILD);

export async function installPeers(): Promise<void> {
  if (!findProgram(['wrk'])) throw new Error('wrk is not installed.');
  const conda = ['create', '--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'];
  if (!existsSync(OPA) && !(await run('micromamba', [...conda, '--prefix', OPA_FOLDER, `opa=${OPA_VERSION}`])))
    throw new Error('OPA could not be installed. Is micromamba on PATH?');
  const npm = ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--prefix', CERBOS_FOLDER];
  if (!existsSync(CERBOS) && !(await run('npm', [...npm, `@cerbos/${CERBOS_BUILD}@${CERBOS_VERSION}`])))
    throw new Error('Cerbos could not be installed.');
}
