/** The manual's examples are read out of its pages and run, so that none can go stale. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { check, runTest } from '../lib/engine';
import { stateOf } from './load';

const read = (page) => readFileSync(page, 'utf8');
const inFolder = (folder) => readdirSync(folder).flatMap((name) => (name.endsWith('.md') ? join(folder, name) : []));
const PAGES = [...inFolder('.'), ...inFolder('docs')];

const SAMPLE = parse(read('public/sample-company.yaml'));

const FENCE = /^```(\w*)\n([^]*?)^```$/gm;
const blocksIn = (text) => [...text.matchAll(FENCE)].map(([, language, code]) => ({ language, code }));
const codeIn = (text, wanted) => blocksIn(text).flatMap(({ language, code }) => (language === wanted ? code : []));
const proseOf = (page) => read(page).replace(FENCE, '');
const linksIn = (page) => [...proseOf(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => link);

describe('the pages', () => {
  /** As GitHub makes them. */
  const anchorsIn = (page) =>
    [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    );

  it.each(PAGES)('%s links only to files and headings that exist', (page) => {
    const broken = linksIn(page).filter((link) => {
      const [path, anchor] = link.split('#');
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(target) || (anchor && !anchorsIn(target).includes(anchor));
    });
    expect(broken).toEqual([]);
  });

  it.each(PAGES)('%s names only source files that exist', (page) => {
    const paths = proseOf(page).match(/(?<=`)(lib|app|components|test|e2e|scripts|bench|cases)\/[\w./-]*(?=`)/g) ?? [];
    expect(paths.filter((path) => !existsSync(path))).toEqual([]);
  });

  it("are all in the README's table", () => {
    expect(inFolder('docs').filter((page) => !linksIn('README.md').includes(page))).toEqual([]);
  });
});

describe('docs/rules.md', () => {
  const page = read('docs/rules.md');
  const sections = page.split(/^## /m).filter((section) => /^\| user +\| reads/m.test(section));
  /** The auditors' exception has not ended yet. */
  const at = Date.parse('2027-01-01');

  function spelt({ reason, filter, masks, hidden }) {
    const columns = [
      ...Object.entries(masks).map(([column, mask]) => `\`${column}\` as \`${mask}\``),
      ...hidden.map((column) => `\`${column}\` hidden`),
    ];
    return [`\`${reason}\`${filter ? ` where \`${filter}\`` : ''}`, ...columns].join(', ');
  }

  it('has examples', () => expect(sections.length).toBeGreaterThan(3));

  it.each(sections.map((section) => [section.split('\n')[0], section]))('is right on "%s"', async (_, section) => {
    const state = await stateOf(SAMPLE);
    const rows = /^\| user +\| reads.*\n.*\n((?:\|.*\n)+)/m.exec(section)[1].trim().split('\n');
    for (const row of rows) {
      const [, who, what, decision] = row.split('|').map((cell) => cell.trim());
      const [user, ...roles] = who.match(/(?<=`)[\w.]+(?=`)/g);
      const object = what.slice(1, -1);
      const isView = SAMPLE.objects.some(({ type, fullName }) => type === 'VIEW' && fullName === object);
      const request = { user, action: isView ? 'SELECT_VIEW' : 'SELECT_TABLE', object, at };
      expect(spelt(check(state, { ...request, activeRoles: roles.length ? roles : undefined })), row).toBe(decision);
    }
  });
});

it.each([
  ['docs/rules.md', 'policies'],
  ['docs/tests.md', 'guardrails'],
])("%s quotes the sample company's %s as they are", (page, list) => {
  const quoted = codeIn(read(page), 'yaml').map((code) => parse(code));
  const originals = quoted.map(({ name }) => SAMPLE[list].find((original) => original.name === name));
  expect(quoted).not.toEqual([]);
  expect(quoted).toEqual(originals.map((original) => ({ ...original, comment: undefined })));
});

it('docs/bundle.md opens with a bundle that passes its own test', async () => {
  const state = await stateOf(codeIn(read('docs/bundle.md'), 'yaml')[0]);
  expect(state.tests.map((test) => runTest(state, test, Date.now()).passed)).toEqual([true]);
});

function shell(script) {
  const scratch = mkdtempSync(join(tmpdir(), 'tagwarden-manual-'));
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  const input = `exec 2>&1; shopt -s expand_aliases\n${script}`;
  return spawnSync('bash', ['-c', input], { encoding: 'utf8', env: { ...process.env, TMPDIR: scratch } });
}

it("the README's commands on files succeed", () => {
  const commands = codeIn(read('README.md'), 'sh').flatMap((code) => code.match(/^npx tagwarden (?!serve).*/gm) ?? []);
  expect(commands).not.toEqual([]);
  for (const command of commands) {
    const { status, stdout } = shell(command.replace('npx tagwarden', 'node bin/tagwarden.js'));
    expect(status, `${command}\n${stdout}`).toBe(0);
  }
});

it('the tutorial prints what it says', () => {
  const blocks = blocksIn(read('docs/tutorial.md')).filter(({ code }) => !code.startsWith('tagwarden serve'));
  const script = blocks.map(({ language, code }) => (language === 'sh' ? code : 'echo NEXT\n')).join('');
  const outputs = blocks.filter(({ language }) => language === 'text').map(({ code }) => `${code}NEXT\n`);
  expect(outputs.length).toBeGreaterThan(3);
  expect(shell(script).stdout).toBe(outputs.join(''));
});
