import { expect, test } from 'vitest';
import { addressOf } from './connections';

test.each([
  ['postgresql://me:s3cret@db/shop', 's3cret', 'postgresql://me@db/shop'],
  [' postgres://me:s3cret@db:6432/shop/ \n', 's3cret', 'postgresql://me@db:6432/shop'],
  ['postgresql://me:s3@cr:et@db/shop', 's3@cr:et', 'postgresql://me@db/shop'],
  ['postgresql://me:s3%2Fcr%C3%A9t@db/shop', 's3/crét', 'postgresql://me@db/shop'],
  ['postgresql://me@db/shop?password=s3+cr=et&sslmode=require', 's3+cr=et', 'postgresql://me@db/shop?sslmode=require'],
  ['jdbc:postgresql://db/shop?user=me&password=s3cret', 's3cret', 'postgresql://me@db/shop'],
  ['postgresql://Zo%C3%AB@[::1]/a%2Fb', undefined, 'postgresql://Zo%C3%AB@[::1]/a%2Fb'],
  ['https://me:s3cret@trino:8443/hive', 's3cret', 'https://me@trino:8443/hive'],
  ['http://me@trino', undefined, 'http://me@trino'],
])('%j gives up its password, and what is left reads the same again', (url, password, shown) => {
  const address = addressOf({ url });
  expect([address.password, address.url]).toEqual([password, shown]);
  expect(addressOf({ url: shown })).toEqual({ ...address, password: undefined });
});

test('an address has every part that a driver would otherwise take from the environment', () => {
  expect(addressOf({ url: 'postgresql://Zo%C3%AB@[::1]/a%2Fb' })).toMatchObject({
    kind: 'postgresql',
    host: '::1',
    port: 5432,
    user: 'Zoë',
    database: 'a/b',
  });
});

test.each([
  ['postgresql://me:12/s3cret@db/shop', 'cannot be read'],
  ['postgresql://me:s3cret/x@db/shop', 'cannot be read'],
  ['postgresql://me:12#s3cret@db/shop', 'cannot be read'],
  ['postgresql://me:12?s3cret@db/shop', 'may give only'],
  ['postgresql://me:x@y/s3cret@db/shop', 'cannot be read'],
  ['postgresql://me:s3cret%@db/shop', 'starts no escape'],
  ['postgresql://me@db/shop?password=x&s3cret', 'may give only'],
  ['postgresql://me@db/shop?password=x#s3cret', 'cannot be read'],
  ['postgresql://me@db/shop?PASSWORD=s3cret', 'may give only'],
  ['postgresql://me@db/shop?sslmode=s3cret', 'sslmode must be'],
  ['postgresql://me@db/shop;password=s3cret', 'cannot be read'],
  ['postgresql://me@db/shop&password=s3cret', 'cannot be read'],
  ['postgresql://me@db/shop password=s3cret', 'cannot be read'],
  ['postgresql://me@db/shop?sslrootcert=ca.pem;password=s3cret', 'cannot be read'],
  ['postgresql://me:s3cret@db/shop?password=other', 'Two different passwords'],
  ['postgresql://me:s3cret@db', 'no database'],
  ['postgresql://:s3cret@db/shop', 'no user'],
  ['postgresql://me:s3cret@%2Ftmp/shop', 'cannot be read'],
  ['host=db password=s3cret', 'cannot be read'],
  ['mysql://me:s3cret@db/shop', 'cannot be read'],
  [`postgresql://me:s3cret@db/${'x'.repeat(2000)}`, 'longer than 2000'],
])('mistyped URL %# is refused without quoting the password', (url, cause) => {
  expect(() => addressOf({ url })).toThrow(cause);
  expect(() => addressOf({ url })).not.toThrow('s3cret');
});
