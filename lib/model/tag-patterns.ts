import * as z from 'zod';
import { name } from './definitions/fields';
import { LIMITS } from './limits';
import { quote } from './values';

/** The tag that is suggested. */
export const PII = 'pii';

export const TYPE_CLASSES = ['text', 'number', 'date'] as const;
export type TypeClass = (typeof TYPE_CLASSES)[number];

function problemWith(phrase: string): string | undefined {
  if (phrase.length > LIMITS.phraseLength) return `${quote(phrase)} is longer than ${LIMITS.phraseLength} characters.`;
  if (!/^[\p{L}\p{M}\p{N} _*-]*$/u.test(phrase))
    return `${quote(phrase)} can hold only words, and * for any letters. It is not a regular expression.`;
  return /\p{L}/u.test(phrase) ? undefined : `${quote(phrase)} has no letter.`;
}

/** Words, in any letter case and however they are joined. No regular expression, so none can take long to match. */
const phrase = z.string().refine((text) => !problemWith(text), { error: ({ input }) => problemWith(String(input)) });

export const TagPattern = z.strictObject({
  /** What the pattern finds, as the console shows it. */
  label: name,
  value: name,
  /** A column's name must end in one of these. */
  names: z.array(phrase).min(1, 'Give at least one name.'),
  /** A column's name must hold none of these. */
  except: z.array(phrase),
  /** A column of no stated type fits any. */
  types: z.array(z.enum(TYPE_CLASSES)).min(1, 'Choose at least one type.'),
});
export type TagPattern = z.infer<typeof TagPattern>;

const phrasesIn = (patterns: readonly TagPattern[]): number =>
  patterns.reduce((sum, { names, except }) => sum + names.length + except.length, 0);

export const TagPatterns = z
  .array(TagPattern)
  .refine(
    (patterns) => phrasesIn(patterns) <= LIMITS.phrases,
    `The patterns can hold ${LIMITS.phrases} names and exceptions in all.`,
  )
  .superRefine((patterns, context) => {
    const seen = new Set<string>();
    for (const { label } of patterns) {
      if (seen.has(label)) context.addIssue({ code: 'custom', message: `Two patterns are called ${quote(label)}.` });
      seen.add(label);
    }
  });

export interface StoredPatterns {
  readonly patterns: readonly TagPattern[];
  /** 0 until they are first saved. */
  readonly version: number;
}

const words = (text: string): string[] => (text ? text.split(', ') : []);

const pattern = (label: string, value: string, types: TypeClass[], names: string, except = ''): TagPattern => ({
  label,
  value,
  names: words(names),
  except: words(except),
  types,
});

/** The default patterns. They rather miss a column than raise a false alarm: a bare `name` is rarely a person's. */
export const USUAL_PATTERNS: readonly TagPattern[] = [
  pattern(
    'E-mail',
    'email',
    ['text'],
    '*email, emails, *email address, email addr, email addresses, mail address, mail',
    'voicemail, direct mail, opt in, opt out, consent, by mail, by email',
  ),
  pattern(
    'Phone',
    'phone',
    ['text', 'number'],
    'phone, phones, *phone number, phone no, phone num, phone nr, *telephone, tel, tel no, mobile, mobile number, mobile no, mobile phone, cell phone, home phone, work phone, cell number, contact number, fax, fax number, msisdn',
    'opt in, opt out, consent, by phone, revenue, sales, sessions, visits, clicks, orders, share',
  ),
  pattern(
    'Birth date',
    'birth_date',
    ['date', 'text', 'number'],
    '*birth date, *date of birth, dob, birthday, birth dt, date birth, born on',
  ),
  pattern(
    'National id',
    'national_id',
    ['text', 'number'],
    'national id, national id number, ssn, social security, social security number, social security no, national insurance number, nino, tax id, taxpayer id, tax number, passport, passport number, passport no, drivers license, driver license, drivers license number, driver license number, driving licence, driving licence number, aadhaar, aadhaar number, cpf, bsn',
    'company, vendor, supplier, sales tax',
  ),
  pattern(
    'Card number',
    'card_number',
    ['text', 'number'],
    '*card number, card no, card num, credit card, debit card, credit card no, cc number, cc num, card pan, primary account number, cvv, cvc',
    'gift, loyalty, sim, score, report, paid, revenue',
  ),
  pattern(
    'Bank account',
    'bank_account',
    ['text', 'number'],
    'iban, bank account, bank account number, bank account no, bank acct',
  ),
  pattern(
    'Person’s name',
    'name',
    ['text'],
    '*first name, *last name, surname, given name, family name, middle name, maiden name, full name, fname, lname, customer name, employee name, patient name, contact name, person name, cardholder name',
    'table, column, schema, file, product, company, repo, repository, object',
  ),
  pattern(
    'Postal address',
    'address',
    ['text'],
    'address, addr, *street address, street, address line, home address, billing address, shipping address, mailing address, postal address',
    'mac, wallet, contract, token, memory, server, host, web, url, network, store, warehouse, office, company, remote, bind',
  ),
  pattern(
    'IP address',
    'ip_address',
    ['text'],
    'ip address, ip addr, client ip, user ip, remote ip, login ip, remote addr',
    'server, host, node, gateway',
  ),
];
