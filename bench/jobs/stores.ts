import { measureFindings } from '../stores';

await measureFindings();
