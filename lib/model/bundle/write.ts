import { Document, isMap, isScalar, isSeq, visit } from 'yaml';
import type { BundleDef } from '../definitions';
import { Refusal } from '../faults';
import { LIMITS } from '../limits';
import { unicodeEscape } from '../printable';
import { mebibytes, quote } from '../values';

/** A line for each column and owner, and no folded lines. Refuses a bundle that could not be read back as YAML. */
export function bundleYaml(bundle: BundleDef): string {
  const withinLimit = (text: string): string => {
    if (text.length <= LIMITS.yamlBytes) return text;
    const limit = `${mebibytes(LIMITS.yamlBytes)}, the limit for YAML`;
    throw new Refusal('invalid', `The metalake ${quote(bundle.metalake)} is larger than ${limit}. Export it as JSON.`);
  };
  withinLimit(JSON.stringify(bundle));
  // `compat` also quotes what older readers would not take for text, such as `no`.
  const document = new Document(bundle, { aliasDuplicateObjects: false, compat: 'yaml-1.1' });
  visit(document, {
    Pair(_key, { key, value }) {
      if (!isScalar(key) || !isSeq(value) || (key.value !== 'columns' && key.value !== 'owners')) return;
      for (const item of value.items) if (isMap(item)) item.flow = true;
    },
    Scalar(_key, node) {
      // A bare `<<` would merge mappings.
      if (typeof node.value === 'string' && /^<<$|[\p{C}\p{Zl}\p{Zp}]/u.test(node.value)) node.type = 'QUOTE_DOUBLE';
    },
  });
  const text = document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
  // These stand in double quotes by now, where the library leaves them as they are.
  return withinLimit(text.replace(/[\x7f-\x9f\p{Bidi_Control}\u2028\u2029\ufeff\ufffe\uffff]/gu, unicodeEscape));
}
