import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { Button, type ButtonProps } from './button';

export function CopyButton({ text, children = 'Copy', ...button }: ButtonProps & { text: string }): ReactNode {
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      toast.success('Copied');
    } catch {
      // A page that came by plain HTTP has no clipboard.
      toast.error('Select it, and copy it by hand.');
    }
  };
  return (
    <Button icon={Copy} onClick={copy} {...button}>
      {children}
    </Button>
  );
}
