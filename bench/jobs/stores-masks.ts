import { measureFindings } from '../stores';

await measureFindings((store) => ({
  policyType: 'system_column_mask',
  content: { mask: { expression: `value || '${store}'` } },
  tag: 'pii',
}));
