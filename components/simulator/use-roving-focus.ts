import { type ComponentProps, type KeyboardEvent, useLayoutEffect, useRef } from 'react';

type CellPosition = readonly [row: number, column: number];

const PAGE_ROWS = 10;

/** What takes the focus in each cell, by row: its link or button, or else the cell itself. */
const stopsIn = (table: HTMLTableElement): HTMLElement[][] =>
  [...table.rows].map((row) =>
    [...row.cells].filter((cell) => !cell.ariaHidden).map((cell) => cell.querySelector('a, button') ?? cell),
  );

function nearest(stops: readonly HTMLElement[][], [row, column]: CellPosition): HTMLElement | undefined {
  const within = <T>(list: readonly T[], at: number): T | undefined => list[Math.max(0, Math.min(at, list.length - 1))];
  return within(within(stops, row) ?? [], column);
}

function moved([row, column]: CellPosition, { key, ctrlKey }: KeyboardEvent): CellPosition | undefined {
  const moves: Record<string, CellPosition> = {
    ArrowLeft: [row, column - 1],
    ArrowRight: [row, column + 1],
    ArrowUp: [row - 1, column],
    ArrowDown: [row + 1, column],
    PageUp: [row - PAGE_ROWS, column],
    PageDown: [row + PAGE_ROWS, column],
    Home: [ctrlKey ? 0 : row, 0],
    End: [ctrlKey ? Infinity : row, Infinity],
  };
  return moves[key];
}

/** Makes a table with a row and a column of headers one stop for Tab, inside which the arrow keys move. */
export function useRovingFocus(): ComponentProps<'table'> {
  const table = useRef<HTMLTableElement>(null);
  const place = useRef<CellPosition>([1, 1]);
  const focused = useRef<HTMLElement>(undefined);

  const mark = (): HTMLElement | undefined => {
    const stops = table.current ? stopsIn(table.current) : [];
    const current = nearest(stops, place.current);
    for (const stop of stops.flat()) stop.tabIndex = stop === current ? 0 : -1;
    return current;
  };
  useLayoutEffect(() => {
    const current = mark();
    // Going a level deeper replaces the cell that had the focus.
    if (focused.current?.isConnected !== false) return;
    focused.current = undefined;
    if (document.activeElement === document.body) current?.focus({ preventScroll: true });
  });

  return {
    ref: table,
    role: 'grid',
    onFocus: ({ target }) => {
      const cell = target.closest<HTMLTableCellElement>('th, td');
      if (!cell) return;
      place.current = [(cell.parentElement as HTMLTableRowElement).rowIndex, cell.cellIndex];
      focused.current = target;
      mark();
    },
    onKeyDown: (event) => {
      // With Alt or ⌘, an arrow is the browser's Back or Forward.
      const next = event.altKey || event.metaKey ? undefined : moved(place.current, event);
      if (!next) return;
      event.preventDefault();
      nearest(stopsIn(event.currentTarget), next)?.focus();
    },
  };
}
