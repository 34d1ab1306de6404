import { createContext } from 'react';

/** What the views below show in place of the live state. */
export interface Lens {
  readonly draft?: number;
  readonly revision?: number;
}

export const LIVE: Lens = {};

export const LensContext = createContext(LIVE);
