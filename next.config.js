import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { PHASE_PRODUCTION_SERVER } from 'next/constants.js';
// Bundled from lib/model/limits.ts by every script that starts Next.
import { LIMITS } from './dist/cli/limits.js';

const ROOT = fileURLToPath(new URL('.', import.meta.url));

/** @type {import('next').NextConfig} */
const config = {
  distDir: process.env.NEXT_DIST_DIR || '.next',
  turbopack: { root: ROOT },
  // It reads its WebAssembly from beside its own source.
  serverExternalPackages: ['libpg-query'],
  // `npm test` checks the types. Next rewrites a tsconfig unless it extends another, so it gets one that does.
  typescript: { ignoreBuildErrors: true, tsconfigPath: 'tsconfig.next.json' },
  agentRules: false,
  allowedDevOrigins: ['127.0.0.1'],
  devIndicators: false,
  poweredByHeader: false,
  images: { unoptimized: true },
  experimental: {
    agentUpgrade: false,
    // An installed package's folder is not ours to write to.
    isrFlushToDisk: false,
    serverActions: { bodySizeLimit: LIMITS.requestBytes },
  },
};

/** Written into the build, for /api/version. */
const provenance = () => ({
  BUILD_DATE: new Date().toISOString(),
  BUILD_COMMIT: spawnSync('git', ['rev-parse', 'HEAD'], { cwd: ROOT, encoding: 'utf8' }).stdout?.trim() || 'unknown',
});

export default function configFor(phase) {
  return phase === PHASE_PRODUCTION_SERVER ? config : { ...config, env: provenance() };
}
