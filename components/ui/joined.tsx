import { Fragment, type ReactNode } from 'react';

/** "a, b and c", or with another word before the last. */
export const joined = (parts: readonly ReactNode[], word: string): ReactNode =>
  parts.map((part, at) => (
    <Fragment key={at}>
      {at > 0 && (at === parts.length - 1 ? ` ${word} ` : ', ')}
      {part}
    </Fragment>
  ));
