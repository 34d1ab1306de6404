import { toRequest, type TestDef } from '../../model/definitions';
import { normalize } from '../../model/names';
import type { InputNode } from '../../model/input-node';
import type { PolicyTest } from '../../model/state';
import { compact, quote } from '../../model/values';
import { trimMask } from './policies';

/** A test's user, object and roles need not exist: that may be what it tests. */
export function resolveTest(def: TestDef, node: InputNode): PolicyTest {
  const { allowed, reason, filter, masks, hidden } = def.expect;
  const expect = compact({
    allowed,
    reason,
    filter: filter && filter.trim(),
    masks:
      masks && Object.fromEntries(Object.entries(masks).map(([column, mask]) => [normalize(column), trimMask(mask)])),
    hidden,
  });
  if (Object.keys(expect).length === 0 && node.at('expect', 'masks').isValid) {
    node.at('expect').fault(`The test ${quote(def.name)} expects nothing. Give it "allowed" or "reason".`);
  }
  return compact({ name: def.name, comment: def.comment, ...toRequest(def), expect });
}
