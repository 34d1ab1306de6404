import { unescape } from 'node:querystring';
import type { Environment } from '../model/values';

const HIDDEN = '[hidden]';
const SECRET_SETTING = /^(DATABASE_URL|\w*PASSWORD|(TAGWARDEN|NEXTAUTH)_\w*(TOKEN|SECRET))$/;

/** Each keeps its first group, and loses the rest. */
const SHAPES = [
  /\b(tgw_)[\w-]+/g,
  /(\/invitation#)[\w-]+/g,
  /\b((?:Bearer|Basic) +)[^\s"']+/gi,
  /\b(postgres(?:ql)?:\/\/)[^\s"']+/gi,
  /(:\/\/)[^\s/@]+(?=@)/g,
  /(next-auth\.[\w.-]{1,40}=)[^\s;"']+/g,
  /([?&#](?:code|state|\w{0,20}(?:token|secret|password))=)[^\s&"']+/gi,
  // Hashes of passwords, and JSON web tokens.
  /\b(scrypt\$)[^\s"']+/g,
  /()(?<![\w-])eyJ[\w-]+\.[\w.-]+/g,
];

/** A second line of defence: nothing of ours logs a secret, but a library's error may quote what it was given. */
export function secretsHider(env: Environment): (text: string) => string {
  const settings = Object.entries(env).flatMap(([name, value]) => (SECRET_SETTING.test(name) && value ? [value] : []));
  const database = URL.parse(env.DATABASE_URL ?? '');
  const passwords = [database?.password, database?.searchParams.get('password')].flatMap((password) =>
    password ? [password, unescape(password)] : [],
  );
  const secrets = [...settings, ...passwords].sort((a, b) => b.length - a.length);
  return (text) =>
    SHAPES.reduce(
      (rest, shape) => rest.replace(shape, `$1${HIDDEN}`),
      secrets.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text),
    );
}
