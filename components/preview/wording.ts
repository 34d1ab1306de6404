import type { Action, LeafType } from '@/lib/model/vocabulary';

/** Each action as a verb, and for a data action the type that it fits. */
export const ACTION_WORDS: Readonly<Record<Action, { verb: string; on?: LeafType }>> = {
  SELECT_TABLE: { verb: 'read', on: 'TABLE' },
  MODIFY_TABLE: { verb: 'write', on: 'TABLE' },
  SELECT_VIEW: { verb: 'read', on: 'VIEW' },
  CONSUME_TOPIC: { verb: 'read', on: 'TOPIC' },
  PRODUCE_TOPIC: { verb: 'write', on: 'TOPIC' },
  READ_FILESET: { verb: 'read', on: 'FILESET' },
  WRITE_FILESET: { verb: 'write', on: 'FILESET' },
  USE_MODEL: { verb: 'use', on: 'MODEL' },
  EXECUTE_FUNCTION: { verb: 'run', on: 'FUNCTION' },
  EDIT_TAGS: { verb: 'tag' },
  EDIT_OWNERS: { verb: 'change the owners of' },
  EDIT_METADATA: { verb: 'describe' },
  EDIT_STRUCTURE: { verb: 'create and drop' },
  MANAGE_GRANTS: { verb: 'manage grants on' },
};

export const listed = (words: readonly string[], word: 'and' | 'or' = 'and'): string =>
  new Intl.ListFormat('en-GB', { type: word === 'and' ? 'conjunction' : 'disjunction' }).format(words);

/** No action means each leaf's read. */
export const verbOf = (action?: Action | null): string => (action ? ACTION_WORDS[action].verb : 'read');
