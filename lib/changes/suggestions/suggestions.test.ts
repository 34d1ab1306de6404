import { describe, expect, it } from 'vitest';
import { twoCatalogs } from '../../../test/load';
import { smallWorld } from '../../../test/small-world';
import { contextOf } from '../../../test/views';
import { finish } from '../../engine';
import { parseOrRefuse } from '../../model/definitions';
import { LIMITS } from '../../model/limits';
import { TagPatterns, USUAL_PATTERNS } from '../../model/tag-patterns';
import { answer } from '../../services/console';
import { apply } from '../apply';
import { changesFor, suggestionsOf } from '.';
import { matcherOf, prefilterOf } from './matcher';

const usual = matcherOf(parseOrRefuse(TagPatterns, USUAL_PATTERNS));
const pattern = (names, except = []) => ({ label: 'Mine', value: 'mine', names, except, types: ['text'] });

describe('the built-in patterns', () => {
  it.each([
    [
      'email',
      'email, EMAIL, e_mail, E-Mail, customerEmail, customeremail, Email Address, EMailAddr, email2, email_work',
    ],
    ['phone', 'phone, PhoneNumber, MOBILE_PHONE, homephone, tel, contact_phone_1, msisdn'],
    ['birth_date', 'dob, DOB, dateOfBirth, Birth Date, birthdate, customer_dob'],
    ['national_id', 'ssn, customerSSN, SSNRaw, social_security_number, national_id, passportNo, taxId'],
    ['card_number', 'card_number, creditCardNumber, cc_num, CARDNUMBER'],
    ['bank_account', 'iban, payee_iban, bank account no'],
    ['name', 'first_name, LastName, surname, customer_name, full_name'],
    ['address', 'address, shipping_address, address_line_2, street'],
    ['ip_address', 'ip_address, clientIP, remote_addr'],
  ])('find %s', (value, names) => {
    for (const name of names.split(', ')) expect(usual(name, 'varchar(50)')?.pattern.value, name).toBe(value);
    expect(names.split(', ').filter(prefilterOf(USUAL_PATTERNS))).toEqual(names.split(', '));
  });

  it('raise no alarm for names that only hold such a word', () => {
    const names =
      'email_verified, email_sent_at, emailCount, is_email, has_phone, email_template_id, voicemail, opt_in_email, phone_type, ' +
      'iphone, microphone, automobile, hotel, adobe, issn, lessons, name, table_name, file_name, product_full_name, username, ' +
      'mac_address, wallet_address, address_id, server_ip_address, card_type, gift_card_number, order_number, taliban, span, ' +
      'birth_rate, num_emails, tax_rate, __proto__, constructor, 2024';
    expect(names.split(', ').filter((name) => usual(name, 'text'))).toEqual([]);
  });

  it.each([
    ['email', undefined, true],
    ['emails', 'array<string>', true],
    ['email', 'character varying', true],
    ['email', 'boolean', false],
    ['emails', 'bigint', false],
    ['phone', 'NUMBER(38,0)', true],
    ['mobile', 'double', false],
    ['phone', 'interval', false],
    ['dob', 'TIMESTAMP_NTZ', true],
    ['last_email', 'timestamp', false],
  ])('judge %s of the type %s: %s', (name, type, isFound) => {
    expect(usual(name, type) !== undefined).toBe(isFound);
  });
});

describe("one's own patterns", () => {
  it('match whole words, in any script, and any letters for a star', () => {
    const patterns = [pattern(['straße', 'kunden*nr', '*ausweis*', '电话'], ['test*'])];
    const match = matcherOf(patterns);
    const names = [
      'Haupt Straße',
      'kundenStammNr',
      'personalausweisnummer',
      '电话',
      'hauptstraße',
      'neukunden_nr',
      'testdaten_straße',
    ];
    expect(names.filter((name) => match(name))).toEqual(names.slice(0, 4));
    expect([...names, 'order_id'].filter(prefilterOf(patterns))).toEqual(names);
  });

  it('give an answer at once where a regular expression would never end', () => {
    const match = matcherOf([pattern([`${'a*'.repeat(48)}b*a`])]);
    expect(match('a'.repeat(LIMITS.nameLength))).toBeUndefined();
    expect(match(`${'a'.repeat(48)}ba`)).toBeDefined();
  });

  it.each([
    [[pattern(['(a+)+$'])], 'It is not a regular expression.'],
    [[pattern(['*'])], 'has no letter'],
    [[pattern([])], 'Give at least one name.'],
    [[pattern(['a']), pattern(['b'])], 'Two patterns are called "Mine".'],
    [[pattern(['a'.repeat(101)])], 'longer than 100'],
    [[pattern(Array(LIMITS.phrases + 1).fill('a'))], 'can hold 1000 names'],
  ])('are refused with a cause (%#)', (patterns, message) => {
    expect(() => parseOrRefuse(TagPatterns, patterns)).toThrow(message);
  });
});

describe('suggestions', () => {
  const columns = [{ name: 'id' }, { name: 'email' }, { name: 'ssn' }];

  async function suggested(tags, objects = { 'c.s.t': { columns } }) {
    const state = await smallWorld({ tags, objects });
    const changes = changesFor(state, finish(suggestionsOf(state, USUAL_PATTERNS)));
    expect(finish(suggestionsOf(apply(state, changes), USUAL_PATTERNS)).filter(({ values }) => values)).toEqual([]);
    return changes.map(({ op, object, tag, values, value }) =>
      op === 'tag.create' ? `create ${value.name}` : `${object} ${[tag, ...values].join('=')}`,
    );
  }

  it.each([
    ['create the tag', [], ['create pii', 'c.s.t.email pii=email', 'c.s.t.ssn pii=national_id']],
    [
      'give no value to a tag that takes none',
      [{ name: 'pii', allowedValues: [] }],
      ['c.s.t.email pii', 'c.s.t.ssn pii'],
    ],
    [
      "take the tag's own spelling",
      [{ name: 'PII', allowedValues: ['E-Mail', 'SSN'] }],
      ['c.s.t.email PII=E-Mail', 'c.s.t.ssn PII=SSN'],
    ],
    ['leave out what the tag does not allow', [{ name: 'pii', allowedValues: ['email'] }], ['c.s.t.email pii=email']],
  ])('%s', async (_, tags, expected) => {
    expect(await suggested(tags)).toEqual(expected);
  });

  it('leave a column that has the tag, by itself or from above, but not one that has only others', async () => {
    const objects = {
      'c.s.a': {
        columns: [
          { name: 'email', tags: ['pii=other'] },
          { name: 'dob', tags: ['open'] },
        ],
      },
      'c.s.b': { tags: ['pii=email'], columns },
    };
    const tags = (locked) => [{ name: 'pii', locked }, { name: 'open' }];
    expect(await suggested(tags(false), objects)).toEqual(['c.s.a.dob pii=birth_date', 'c.s.b.ssn pii=national_id']);
    expect(await suggested(tags(true), objects)).toEqual(['c.s.a.dob pii=birth_date']);
  });

  it('are listed where the viewer may edit tags, and counted elsewhere', async () => {
    const untagged = ['sales.eu.orders.email', 'hr.pay.salaries.email'].map((object) => ({
      op: 'tag.unassign',
      object,
      tag: 'pii',
    }));
    const state = apply(await twoCatalogs(), untagged);
    const ask = (name, params = {}) => answer(contextOf(state, name), 'suggestions', params);
    expect(await ask('tess')).toMatchObject({ beyond: 1, rows: { items: [{ name: 'sales.eu.orders.email' }] } });
    expect(await ask('olga', { scope: 'hr' })).toMatchObject({ fitting: 1, kinds: [{ label: 'E-mail', count: 1 }] });
    expect(await ask('olga', { label: 'Phone' })).toMatchObject({ rows: { total: 0 }, kinds: [{ count: 2 }] });
  });
});
