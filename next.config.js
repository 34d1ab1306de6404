import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
// Bundled from lib/model/limits.ts by every script that starts Next.
import { LIMITS } from './dist/cli/limits.js';

const SECURITY_HEADERS = [
  { key: 'Content-Security-Policy', value: "frame-ancestors 'none'; base-uri 'self'; object-src 'none'" },
  { key: 'X-Frame-Options', value: 'DENY' },
  { key: 'X-Content-Type-Options', value: 'nosniff' },
  { key: 'Referrer-Policy', value: 'same-origin' },
];

const ROOT = fileURLToPath(new URL('.', import.meta.url));

/** @type {import('next').NextConfig} */
const config = {
  distDir: process.env.NEXT_DIST_DIR || '.next',
  turbopack: { root: ROOT },
  // Written into the build, for /api/version.
  env: {
    BUILD_DATE: new Date().toISOString(),
    BUILD_COMMIT: spawnSync('git', ['rev-parse', 'HEAD'], { cwd: ROOT, encoding: 'utf8' }).stdout?.trim() || 'unknown',
  },
  // It reads its WebAssembly from beside its own source.
  serverExternalPackages: ['libpg-query'],
  // `npm test` checks the types. Next rewrites a tsconfig unless it extends another, so it gets one that does.
  typescript: { ignoreBuildErrors: true, tsconfigPath: 'tsconfig.next.json' },
  agentRules: false,
  allowedDevOrigins: ['127.0.0.1'],
  devIndicators: false,
  poweredByHeader: false,
  images: { unoptimized: true },
  experimental: { agentUpgrade: false, serverActions: { bodySizeLimit: LIMITS.requestBytes } },
  headers: async () => [{ source: '/:path*', headers: SECURITY_HEADERS }],
};

export default config;
