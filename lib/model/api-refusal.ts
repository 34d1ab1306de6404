import { type Fault, Refusal } from './faults';

type Thing = 'Metalake' | 'Catalog' | 'Schema' | 'Tag' | 'Policy' | 'User' | 'Group' | 'Role' | 'Collection';
type Leaf = 'Table' | 'View' | 'Topic' | 'Fileset' | 'Model' | 'Function';

/** What has an exception of its own for being missing, or there already. */
export type Noun = Thing | Leaf;

/** A name of Gravitino's, without its ending `Exception`. */
export type Exception =
  | `Illegal${'Argument' | 'Privilege' | 'MetadataObject' | 'Role' | 'ActiveRoles'}`
  | `NoSuch${Noun | 'MetadataObject'}`
  | `${Noun}AlreadyExists`
  | `NonEmpty${'Metalake' | 'Catalog' | 'Schema'}`
  | 'TagAlreadyAssociated'
  | 'NotFound'
  | 'Unauthorized'
  | 'Forbidden'
  | 'UnsupportedOperation'
  | 'OptimisticLock'
  | 'Runtime';

/** A refusal for which clients know a more exact exception than its kind gives. */
export class ApiRefusal extends Refusal {
  constructor(
    readonly exception: Exception,
    faults: string | readonly Fault[],
    /** If it is not the exception's usual one. */
    readonly status?: number,
  ) {
    super('invalid', faults);
  }
}
