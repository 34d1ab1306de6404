import { expect, test } from 'vitest';
import { layOut, NODE } from './layout';

test('outer collections stand to the left, and loops and odd names get places of their own', () => {
  const nodes = ['__proto__', 'constructor', 'a', 'b', 'alone'].map((name) => ({ kind: 'collection', name }));
  const edges = [
    [0, 1],
    [1, 2],
    [2, 3],
    [3, 2],
    [3, 3],
  ];
  const { centres, lines, width, height } = layOut({ nodes, edges });
  expect(centres[1].x).toBeLessThan(centres[0].x);
  for (const [at, { x, y }] of centres.entries()) {
    expect(x < width && y < height).toBe(true);
    for (const other of centres.slice(at + 1))
      expect(Math.abs(other.x - x) >= NODE.width || Math.abs(other.y - y) >= NODE.height).toBe(true);
  }
  for (const points of lines) expect(points.filter(({ x, y }) => Number.isFinite(x + y)).length).toBeGreaterThan(1);
});
