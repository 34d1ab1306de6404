/** Which sources gave which parts of a thing, so that importing one again can take back its own and no more. */
export * from './in-definitions';
export * from './in-state';
export * from './item';
