import clsx from 'clsx';
import type { ReactNode } from 'react';
import { NameLink, TagChip } from '@/components/console/name-link';
import { Code } from '@/components/ui/card';
import type { GuardrailDef, MaskDef, PolicyDef } from '@/lib/model/definitions';
import type { RowConditions } from '@/lib/model/row-conditions';
import { guardrailSentence, maskPhrase, type Phrase, policySentence } from '@/lib/model/sentence';

export const drawn = (phrase: Phrase): ReactNode =>
  phrase.map((word, at) => {
    if (typeof word === 'string') return word;
    if ('tag' in word) return <TagChip key={at} {...word} />;
    if ('code' in word) return <Code key={at}>{word.code}</Code>;
    if ('kind' in word) return <NameLink key={at} to={word} bare />;
    return (
      <span key={at} className={word.tone === 'bad' ? 'font-medium text-bad' : 'text-warn'}>
        {word.text}
      </span>
    );
  });

export const maskText = (mask: MaskDef): ReactNode => drawn(maskPhrase(mask));

export function GuardrailSentence({ guardrail }: { guardrail: GuardrailDef }): ReactNode {
  return <p className="leading-6 text-muted">{drawn(guardrailSentence(guardrail))}</p>;
}

interface SentenceProps {
  readonly policy: PolicyDef;
  /** It matches only columns here. */
  readonly onColumns?: boolean;
  /** Its filter as conditions, if it has that form. */
  readonly rows?: RowConditions;
  readonly className?: string;
}

/** A policy in its long form, read back in words. */
export function Sentence({ policy, onColumns, rows, className }: SentenceProps): ReactNode {
  return (
    <p className={clsx('leading-6 text-muted first-letter:uppercase', className)}>
      {drawn(policySentence(policy, onColumns, rows))}
    </p>
  );
}
