import { useEffect, useState } from 'react';

/** A JSON value, once it has stopped changing. */
export function useDebounced<T>(value: T, delay = 200): T {
  const text = JSON.stringify([value]);
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), delay);
    return () => clearTimeout(timer);
  }, [text, delay]);
  return ((JSON.parse(settled) as [T])[0] ?? undefined) as T;
}
