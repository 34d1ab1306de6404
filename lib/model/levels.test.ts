import { expect, test } from 'vitest';
import { actionsAt, withLevel } from './levels';

test('a level holds the actions for the types that exist, and Read covers views', () => {
  expect(actionsAt('Read', ['TABLE', 'VIEW'])).toEqual(['SELECT_TABLE', 'SELECT_VIEW']);
  expect(actionsAt('Write', ['TABLE', 'VIEW', 'TOPIC'])).toEqual(['MODIFY_TABLE', 'PRODUCE_TOPIC']);
});

test('turning one level on or off leaves the others’ actions, and off takes those for any type', () => {
  const stored = ['SELECT_TABLE', 'USE_MODEL', 'EDIT_TAGS'];
  expect(withLevel(stored, 'Write', ['TABLE', 'VIEW'], true)).toEqual([...stored, 'MODIFY_TABLE']);
  expect(withLevel(stored, 'Read', ['TABLE', 'VIEW'], false)).toEqual(['EDIT_TAGS']);
});
