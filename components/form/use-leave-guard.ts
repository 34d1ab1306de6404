import { useEffect } from 'react';
import { LOSE_INPUT } from '@/components/ui/dialog';

/** How many forms hold unsaved input. They share the listeners, so that the question is asked once. */
let guards = 0;

/** For code that is about to leave the page: asks, if a form on it holds unsaved input. */
export const mayLeave = (): boolean => guards === 0 || confirm(LOSE_INPUT);

const onUnload = (event: Event): void => event.preventDefault();

function onClick(event: MouseEvent): void {
  const link = (event.target as Element).closest('a:not([target], [download], [href^="#"])');
  if (!link || event.metaKey || event.ctrlKey || mayLeave()) return;
  event.preventDefault();
  event.stopPropagation();
}

/** Back and Forward within the console unload nothing, so only the Navigation API can stop them. */
function onNavigate(event: NavigateEvent): void {
  const isWithin = event.navigationType === 'traverse' && event.destination.sameDocument && !event.hashChange;
  if (isWithin && event.cancelable && !mayLeave()) event.preventDefault();
}

/** While a form holds unsaved input, asks before a link, Back or a reload takes it away. */
export function useLeaveGuard(unsaved: boolean): void {
  useEffect(() => {
    if (!unsaved) return;
    guards++;
    addEventListener('beforeunload', onUnload);
    addEventListener('click', onClick, true);
    window.navigation?.addEventListener('navigate', onNavigate);
    return () => {
      if (--guards > 0) return;
      removeEventListener('beforeunload', onUnload);
      removeEventListener('click', onClick, true);
      window.navigation?.removeEventListener('navigate', onNavigate);
    };
  }, [unsaved]);
}
