import { expect, test } from 'vitest';
import { LIMITS } from '../model/limits';
import { Throttle } from './throttle';

test('a name that has used up its tries waits for the end of the window, and others do not', () => {
  const throttle = new Throttle();
  const end = LIMITS.signInWindowSeconds * 1000;
  for (let i = 0; i < LIMITS.signInFailures; i++) expect(throttle.admit('pat', 0)).toBe(true);
  expect(throttle.admit('pat', end - 1)).toBe(false);
  expect(throttle.admit('alice', end - 1)).toBe(true);
  expect(throttle.admit('pat', end)).toBe(true);
});

test('sign-ins that succeed use up nothing', () => {
  const throttle = new Throttle();
  for (let i = 0; i <= LIMITS.signInFailures; i++) {
    expect(throttle.admit('pat', 0)).toBe(true);
    throttle.forgive('pat');
  }
});
