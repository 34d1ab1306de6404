#!/usr/bin/env node
import { existsSync } from 'node:fs';

// In a checkout the sources may have changed since the command was bundled.
const steps = new URL('../scripts/steps.js', import.meta.url);
if (existsSync(steps)) await (await import(steps.href)).buildCommand();

await import(new URL('../dist/cli/main.js', import.meta.url).href);
