// A real hash of a password takes a third of a second, on purpose. Where this is loaded, only a thorough run pays that.
import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';

if (!process.env.TEST_THOROUGH) {
  const { scrypt } = crypto;
  crypto.scrypt = (password, salt, length, options, done) =>
    scrypt(password, salt, length, { ...options, N: options.N / 32 }, done);
  syncBuiltinESMExports();
}
