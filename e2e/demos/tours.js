/** The tours in the order in which they play. `NAME.ts` beside this file is the script of each. */
export const TOURS = {
  tag: 'Tag it, and access follows',
  regions: 'One policy for every region',
  deny: 'A deny that re-tagging cannot escape',
  conflict: 'A conflict, found and fixed',
  draft: 'A draft, its plan and its approval',
  owners: 'Rights for a platform instance’s owners',
};
