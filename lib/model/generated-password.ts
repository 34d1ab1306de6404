/**
 * A generated password has 120 random bits, so no limit on guessing need protect it. Its checksum tells it from one
 * that a person chose, without any record of how it was made.
 */

const ALPHABET = 'abcdefghijkmnpqrstuvwxyz23456789';
const LENGTH = 24;

const checksumOf = (random: string): string =>
  [...random]
    .reduce((sum, character) => (sum * 131 + character.charCodeAt(0)) % 60_466_169, 1)
    .toString(36)
    .padStart(5, '0');

const withChecksum = (random: string): string => `${random}-${checksumOf(random)}`;

export const generatePassword = (): string =>
  withChecksum(Array.from(crypto.getRandomValues(new Uint8Array(LENGTH)), (byte) => ALPHABET[byte % 32]).join(''));

export const isGeneratedPassword = (password: string): boolean =>
  password[LENGTH] === '-' && password === withChecksum(password.slice(0, LENGTH));
