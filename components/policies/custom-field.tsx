import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useValue } from '@/components/form/fields';
import { Field } from '@/components/form/form';
import { Button, IconButton } from '@/components/ui/button';
import { Input, Select } from '@/components/ui/inputs';
import { type JsonNode, toTree } from './json-tree';

const TYPES = ['text', 'number', 'true', 'false', 'null', 'list', 'fields'] as const;

interface NodeEditorProps {
  readonly node: JsonNode;
  readonly keyed?: boolean;
  readonly onChange: (node: JsonNode) => void;
  readonly onRemove?: () => void;
}

function NodeEditor({ node, keyed, onChange, onRemove }: NodeEditorProps): ReactNode {
  const { key, type, text, items } = node;
  return (
    <div className="space-y-1.5">
      <div className="flex items-center gap-1.5">
        {keyed && (
          <Input
            aria-label="Field name"
            placeholder="Name"
            className="name w-40!"
            value={key}
            onChange={({ target }) => onChange({ ...node, key: target.value })}
          />
        )}
        <Select
          aria-label="Type of value"
          className="w-24 shrink-0"
          value={type}
          options={TYPES}
          onChange={(next) => onChange({ ...node, type: next })}
        />
        {(type === 'text' || type === 'number') && (
          <Input
            aria-label="Field value"
            placeholder="Value"
            className="name flex-1"
            value={text}
            onChange={({ target }) => onChange({ ...node, text: target.value })}
          />
        )}
        {(type === 'list' || type === 'fields') && (
          <Button look="quiet" small icon={Plus} onClick={() => onChange({ ...node, items: [...items, toTree('')] })}>
            Add {type === 'list' ? 'an item' : 'a field'}
          </Button>
        )}
        {onRemove && <IconButton label="Remove this value" icon={X} className="ml-auto" onClick={onRemove} />}
      </div>
      {(type === 'list' || type === 'fields') && items.length > 0 && (
        <div className="ml-2 space-y-1.5 border-l pl-3">
          {items.map((item, at) => (
            <NodeEditor
              key={at}
              node={item}
              keyed={type === 'fields'}
              onChange={(next) => onChange({ ...node, items: items.with(at, next) })}
              onRemove={() => onChange({ ...node, items: items.toSpliced(at, 1) })}
            />
          ))}
        </div>
      )}
    </div>
  );
}

export function CustomField(): ReactNode {
  const [tree, set] = useValue<JsonNode>('custom');
  return (
    <Field path="content" label="Content" hint="For other tools to read. Tagwarden stores it, and never evaluates it.">
      {() => <NodeEditor node={tree} onChange={set} />}
    </Field>
  );
}
