import Ajv from 'ajv/dist/2020.js';
import { expect } from '@playwright/test';
import { z } from 'zod';

const pointer = (...steps) => steps.map((step) => encodeURIComponent(step.replaceAll('/', '~1'))).join('/');

const FORMATS = { 'date-time': (text) => z.iso.datetime().safeParse(text).success };

/** The served OpenAPI document, and what has been seen of each of its operations. */
export class Contract {
  readonly operations;
  private readonly ajv = new Ajv({ strict: false, formats: FORMATS, allErrors: true, inlineRefs: false });

  constructor(readonly document) {
    this.ajv.addSchema(document, 'api');
    this.operations = Object.entries(document.paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({
        ...operation,
        method,
        path,
        pattern: new RegExp(`^${path.replace(/\{\w+\}/g, '[^/]+')}/?$`),
        hasDryRun: operation.parameters.some(({ name }) => name === 'dryRun'),
        seen: new Set(),
      })),
    );
  }

  operationFor(method, url) {
    const [path] = url.split('?');
    return this.operations.find(
      (operation) => operation.method === method.toLowerCase() && operation.pattern.test(path),
    );
  }

  /** Fails unless the document describes this reply. Off the table, only an error will do. */
  check(method, url, { status, type, body }) {
    const label = `${method} ${url.slice(0, 200)} gave ${status} ${JSON.stringify(body)?.slice(0, 1000)}`;
    const operation = this.operationFor(method, url);
    if (status >= 400) {
      expect(type, label).toBe('application/json');
      this.validate(pointer('components', 'schemas', 'Error'), body, label);
      operation?.seen.add('an error');
      return;
    }
    expect(operation?.responses[status], label).toBeDefined();
    const isDryRun = /[?&]dryRun=true/i.test(url);
    operation.seen.add(isDryRun ? 'a dry run' : 'a success');
    if (status === 204) return;
    const steps = ['paths', operation.path, operation.method, 'responses', String(status), 'content', type, 'schema'];
    this.validate(pointer(...steps), body, label);
    if (isDryRun) this.validate(pointer('components', 'schemas', 'Plan'), body, label);
  }

  private validate(at, body, label) {
    const validate = this.ajv.getSchema(`api#/${at}`);
    expect(validate, `${label}: no schema at ${at}`).toBeDefined();
    validate(body);
    expect(validate.errors ?? [], label).toEqual([]);
  }

  /** What no test has asked of the operations under a heading. */
  untested(section) {
    return this.operations
      .filter(({ tags }) => tags.includes(section))
      .flatMap(({ method, path, responses, seen, hasDryRun }) =>
        [...(responses[200] || responses[204] ? ['a success'] : []), 'an error', ...(hasDryRun ? ['a dry run'] : [])]
          .filter((outcome) => !seen.has(outcome))
          .map((outcome) => `${method.toUpperCase()} ${path} has no test of ${outcome}`),
      );
  }
}
