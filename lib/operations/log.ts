import { stripVTControlCharacters } from 'node:util';
import { type DestinationStream, type Logger, pino } from 'pino';
import { Refusal } from '../model/faults';
import { type Environment, isMapping, quote } from '../model/values';
import { secretsHider } from './secrets';

const LEVELS = ['debug', 'info', 'warn', 'error', 'silent'];

/** One JSON object a line. `context` gives the fields of the request under way. */
export function createLog(env: Environment, stream: DestinationStream, context?: () => object | undefined): Logger {
  const level = env.TAGWARDEN_LOG_LEVEL || 'info';
  if (!LEVELS.includes(level)) {
    throw new Refusal('invalid', `TAGWARDEN_LOG_LEVEL is ${quote(level)}. It takes one of ${LEVELS.join(', ')}.`);
  }
  const hide = secretsHider(env);
  // An error's other fields are left out: drivers put a query's values there.
  const describe = ({ name, message, stack = '' }: Error): object => ({
    type: name,
    message: hide(String(message)),
    stack: hide(stack),
  });
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: {
        err: (error?: Error) => error && describe(error),
        msg: hide,
        metalake: (name?: string) => name && hide(name),
      },
      mixin: () => ({ ...context?.() }),
    },
    stream,
  );
}

/** Next, next-auth and our own modules report faults to the console. Of what they pass, only text, errors and a request's id are kept. */
export function captureConsole(log: Logger, target: Pick<Console, 'warn' | 'error'> = console): void {
  for (const level of ['warn', 'error'] as const) {
    target[level] = (...parts: unknown[]): void => {
      const err = parts.map((part) => (isMapping(part) && part.error) || part).find((part) => part instanceof Error);
      const text = parts.filter((part) => typeof part === 'string').join(' ');
      const requestId = parts.map((part) => isMapping(part) && part.requestId).find(Boolean);
      log[level](requestId ? { err, requestId } : { err }, stripVTControlCharacters(text).trim() || 'fault');
    };
  }
}
