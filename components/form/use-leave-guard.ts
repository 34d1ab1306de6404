import { useEffect } from 'react';

/** While a form on a page holds unsaved input, asks before a link or a reload takes it away. */
export function useLeaveGuard(unsaved: boolean): void {
  useEffect(() => {
    if (!unsaved) return;
    const onUnload = (event: Event): void => event.preventDefault();
    const onClick = (event: MouseEvent): void => {
      const link = (event.target as Element).closest('a:not([target], [data-discards])');
      if (!link || event.metaKey || event.ctrlKey || confirm('Leave this form? What you typed is not saved.')) return;
      event.preventDefault();
      event.stopPropagation();
    };
    addEventListener('beforeunload', onUnload);
    addEventListener('click', onClick, true);
    return () => {
      removeEventListener('beforeunload', onUnload);
      removeEventListener('click', onClick, true);
    };
  }, [unsaved]);
}
