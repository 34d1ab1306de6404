import { measureFindings } from '../stores';

await measureFindings((store) => ({
  policyType: 'system_row_filter',
  content: { filter: `region = '${store}'` },
  tag: 'regional',
}));
