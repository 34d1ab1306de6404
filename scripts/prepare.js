// npm runs this after it has installed the packages.
import { buildCommand } from './steps.js';

await buildCommand();
