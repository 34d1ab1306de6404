const CAUSES = new Map([
  ['ECONNREFUSED', 'nothing listens at that host and port'],
  ['ENOTFOUND', 'the host is not known'],
  ['EAI_AGAIN', "the host's name could not be looked up"],
  ['ECONNRESET', 'the connection was cut'],
  ['timeout expired', 'it did not answer in time'],
  ['Query read timeout', 'it did not answer in time'],
  ['Connection terminated unexpectedly', 'it closed the connection'],
  ['UND_ERR_SOCKET', 'it closed the connection'],
  ['UND_ERR_CONNECT_TIMEOUT', 'it did not answer in time'],
  ['ERR_SSL_WRONG_VERSION_NUMBER', 'it does not speak TLS on that port'],
]);

/** Why a connection or a statement failed, as it reads after a colon. */
export function causeOf(error: unknown): string {
  const { message, code = '' } = error as NodeJS.ErrnoException;
  return (CAUSES.get(code) ?? CAUSES.get(message) ?? (message || code)).replace(/\.$/, '');
}
