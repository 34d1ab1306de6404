/** The one place where a failure becomes Gravitino's error reply. */
import { ApiRefusal, type Exception } from '../../model/api-refusal';
import { formatFault, NAME_TAKEN, type Failure, type Fault } from '../../model/faults';

const FAMILIES: readonly (readonly [names: RegExp, status: number, code: number])[] = [
  [/^Illegal/, 400, 1001],
  [/^Unauthorized/, 401, 1011],
  [/^Forbidden/, 403, 1008],
  [/^NoSuch|^NotFound/, 404, 1003],
  [/^Unsupported/, 405, 1006],
  [/Already/, 409, 1004],
  [/^NonEmpty/, 409, 1005],
  [/^OptimisticLock/, 409, 1012],
];

const PRIVILEGE_LISTS = new Set<unknown>(['privileges', 'allow', 'deny']);

const BY_KIND: Readonly<Record<Failure['kind'], Exception>> = {
  invalid: 'IllegalArgument',
  unauthenticated: 'Unauthorized',
  forbidden: 'Forbidden',
  missing: 'NotFound',
  stale: 'OptimisticLock',
  internal: 'Runtime',
  unavailable: 'Runtime',
};

/** What the store and the rules refuse as invalid, and Gravitino's clients tell apart from other bad input. */
function exceptionOf({ kind, faults }: Failure): Exception {
  if (kind !== 'invalid') return BY_KIND[kind];
  if (faults.some(({ message }) => message.endsWith(`${NAME_TAKEN}.`))) return 'MetalakeAlreadyExists';
  const isPrivilege = ({ path }: Fault): boolean =>
    path.some((step, i) => PRIVILEGE_LISTS.has(step) && typeof path[i + 1] === 'number');
  return faults.every(isPrivilege) ? 'IllegalPrivilege' : BY_KIND[kind];
}

/** A `Failure` too, so that the console reads the same reply. */
export interface ErrorBody extends Failure {
  readonly code: number;
  readonly type: string;
  readonly message: string;
  /** Gravitino's Python client drops the message of an error that has none. */
  readonly stack: readonly never[];
}

/** `cause` is what was thrown. */
export function errorOf(failure: Failure, cause?: unknown): { status: number; body: ErrorBody } {
  const exact = cause instanceof ApiRefusal ? cause : undefined;
  const exception = exact?.exception ?? exceptionOf(failure);
  const [, status = 500, code = 1002] = FAMILIES.find(([names]) => names.test(exception)) ?? [];
  const message = failure.faults
    .map((fault) => (fault.line && !fault.file ? `Line ${fault.line}: ${fault.message}` : formatFault(fault)))
    .join('\n');
  return {
    status: exact?.status ?? (failure.kind === 'unavailable' ? 503 : status),
    body: { code, type: `${exception}Exception`, message, stack: [], ...failure },
  };
}
