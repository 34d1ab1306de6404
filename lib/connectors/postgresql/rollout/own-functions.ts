/** The functions in our own schema, which policies and masking views call. */
import { literal } from '../dialect';
import type { Installed } from './installed';
import { qualified, sealOf } from './names';
import { ownSchema } from './schemas';

export const USER_FUNCTION = 'user_name()';
export const PLAN_FUNCTION = 'values_to_hash(text, text, regclass, name[])';

type OwnFunction = typeof USER_FUNCTION | typeof PLAN_FUNCTION;

export const functionName = (installed: Installed, signature: OwnFunction): string =>
  qualified({ schema: ownSchema(installed), name: signature.slice(0, signature.indexOf('(')) });

const withArguments = (installed: Installed, signature: OwnFunction): string =>
  functionName(installed, signature) + signature.slice(signature.indexOf('('));

/** `traits` are its result's type and its volatility. Gives no statements if the function is in place. */
export function defineFunction(installed: Installed, signature: OwnFunction, traits: string, result: string): string[] {
  const name = withArguments(installed, signature);
  // A body after RETURN is bound now, and not by each caller's search_path.
  const body = `RETURN ${result}`;
  const seal = sealOf(body);
  if (installed.functions.get(signature)?.seal === seal) return [];
  return [
    `CREATE OR REPLACE FUNCTION ${name} RETURNS ${traits} LANGUAGE sql PARALLEL SAFE ${body}`,
    `GRANT EXECUTE ON FUNCTION ${name} TO PUBLIC`,
    `COMMENT ON FUNCTION ${name} IS ${literal(seal)}`,
  ];
}

export const dropFunction = (installed: Installed, signature: OwnFunction): string[] =>
  installed.functions.has(signature) ? [`DROP FUNCTION ${withArguments(installed, signature)}`] : [];
