import { expect, it } from 'vitest';
import { GLOSSARY, TOPICS } from './glossary';

it('has each word under one topic', () => {
  expect(Object.values(TOPICS).flatMap(Object.keys)).toEqual(Object.keys(GLOSSARY));
});

it('is what the manual prints', async () => {
  const line = ({ term, means, example }) =>
    `- **${term}.** ${means}${example ? ` Example: ${example}` : ''}`.replace(/\b[A-Z]+_[A-Z]+\b|\*{4}\d+/g, '`$&`');
  const topics = Object.entries(TOPICS).map(
    ([topic, entries]) => `## ${topic}\n\n${Object.values(entries).map(line).join('\n')}\n`,
  );
  const lead = 'The console shows the same definitions under **Help**, and when you click a dotted word.\n';
  await expect(['# Glossary\n', lead, ...topics].join('\n')).toMatchFileSnapshot('../../docs/glossary.md');
});
