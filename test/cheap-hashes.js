// A real hash of a password takes a third of a second, on purpose. Where this is loaded, only a thorough run pays that.
// It cannot check the hashes that a release wrote, so a helper that many tests share must not load it.
import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';

if (!process.env.TEST_THOROUGH) {
  const { scrypt } = crypto;
  crypto.scrypt = (password, salt, length, options, done) =>
    scrypt(password, salt, length, { ...options, N: options.N / 1024 }, done);
  syncBuiltinESMExports();
}
