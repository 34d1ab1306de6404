import clsx from 'clsx';
import { FileText, FileUp, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Facts } from '@/components/ui/card';
import { IconButton } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { type Choice, MOST_BYTES } from './use-choice';

const sizeOf = (bytes: number): string =>
  bytes < 2 ** 20 ? `${Math.ceil(bytes / 2 ** 10)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;

const FORMATS = {
  Sheets:
    'CSV, TSV or XLSX: tables and columns with their tags and owners, or users and their groups. Start with a row of headers, such as catalog, schema, table, column, tag.',
  dbt: 'manifest.json, best together with catalog.json, which has every column.',
  DataHub: 'Metadata files, with domains, glossary terms, people and policies.',
};

export function Files({ choice: { files, excess, change } }: { choice: Choice }): ReactNode {
  const [isOver, setIsOver] = useState(false);
  // A file that is chosen again has most likely been mended, and replaces its older self.
  const add = (added: readonly File[]): void =>
    change({ files: [...files.filter((file) => !added.some(({ name }) => name === file.name)), ...added] });
  return (
    <>
      <div
        className={clsx(
          'relative flex items-center justify-center gap-x-2 gap-y-1 rounded-lg border border-dashed px-6 text-center transition outline-accent has-focus-visible:outline-2',
          files.length === 0 ? 'flex-col py-14' : 'flex-wrap py-4',
          isOver ? 'border-accent bg-accent/5' : 'border-line-strong hover:bg-raised/50',
        )}
      >
        <FileUp className={clsx('text-accent', files.length === 0 ? 'mb-1 size-6' : 'size-4')} />
        <p className="font-medium">
          Drop {files.length > 0 && 'more '}files here, or <span className="text-accent">choose them</span>
        </p>
        {files.length === 0 && (
          <p className="text-xs text-muted">The format is recognised from the content. Up to {MOST_BYTES} together.</p>
        )}
        {/* It covers the frame, so that the browser itself takes a click or a drop. */}
        <input
          type="file"
          multiple
          title=""
          aria-label="Files to import"
          className="absolute inset-0 size-full cursor-pointer opacity-0 file:cursor-pointer"
          onDragEnter={() => setIsOver(true)}
          onDragLeave={() => setIsOver(false)}
          onDrop={() => setIsOver(false)}
          onChange={({ target }) => {
            add([...(target.files ?? [])]);
            target.value = '';
          }}
        />
      </div>
      {excess && <Notice>{excess}</Notice>}
      {files.length === 0 ? (
        <Facts of={FORMATS} />
      ) : (
        <ul aria-label="Chosen files" className="max-h-56 divide-y overflow-y-auto rounded-md border">
          {files.map((file, at) => (
            <li key={at} className="flex min-h-9 items-center gap-2 pr-1 pl-3">
              <FileText className="size-3.5 shrink-0 text-faint" />
              <span className="name flex-1">{file.name}</span>
              <span className="text-xs whitespace-nowrap text-muted tabular-nums">{sizeOf(file.size)}</span>
              <IconButton
                label={`Take out ${file.name}`}
                icon={X}
                onClick={() => change({ files: files.filter((other) => other !== file) })}
              />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
