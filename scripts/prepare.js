// npm runs this after it has installed the packages, and again when it packs the project.
import { buildCommand, buildPackage } from './steps.js';

// Only packing sets this. `prepack` would not do, as npm skips it when it installs from git.
await (process.env.npm_package_resolved ? buildPackage() : buildCommand());
