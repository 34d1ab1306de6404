import { useEffect } from 'react';
import { LOSE_INPUT } from '@/components/ui/dialog';

let guarded = false;

/** For code that is about to leave the page: asks, if a form on it holds unsaved input. */
export const mayLeave = (): boolean => !guarded || confirm(LOSE_INPUT);

/** While a form on a page holds unsaved input, asks before a link or a reload takes it away. */
export function useLeaveGuard(unsaved: boolean): void {
  useEffect(() => {
    if (!unsaved) return;
    const onUnload = (event: Event): void => event.preventDefault();
    const onClick = (event: MouseEvent): void => {
      const link = (event.target as Element).closest('a:not([target], [data-discards], [href^="#"])');
      if (!link || event.metaKey || event.ctrlKey || mayLeave()) return;
      event.preventDefault();
      event.stopPropagation();
    };
    guarded = true;
    addEventListener('beforeunload', onUnload);
    addEventListener('click', onClick, true);
    return () => {
      guarded = false;
      removeEventListener('beforeunload', onUnload);
      removeEventListener('click', onClick, true);
    };
  }, [unsaved]);
}
