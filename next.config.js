import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('.', import.meta.url));

/** @type {import('next').NextConfig} */
const config = {
  distDir: process.env.NEXT_DIST_DIR || '.next',
  turbopack: { root: ROOT },
  // Turbopack reaches a package that it does not bundle through a symbolic link, and npm packs no links.
  transpilePackages: ['pg', 'pino'],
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
    // `requestBytes` in lib/model/limits.ts, which this file cannot import. A test compares the two.
    serverActions: { bodySizeLimit: 16 * 2 ** 20 },
  },
};

export default config;
