import { measureFindings } from '../stores';

await measureFindings((store) => ({
  policyType: 'system_row_filter',
  content: { filter: `missing_column = '${store}'` },
  tag: 'regional',
}));
