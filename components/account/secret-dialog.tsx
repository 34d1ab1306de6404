import { type ReactNode, use, useRef, useState } from 'react';
import type { FieldValues } from 'react-hook-form';
import { FormDialog, type FormDialogProps } from '@/components/form/form-dialog';
import { Button } from '@/components/ui/button';
import { CopyButton } from '@/components/ui/copy-button';
import { CloseContext, Dialog } from '@/components/ui/dialog';
import { Input } from '@/components/ui/inputs';
import { Notice } from '@/components/ui/notice';

interface Secret {
  readonly label: string;
  readonly text: string;
  readonly advice: ReactNode;
}

function Shown({ secret, title, onClose }: { secret: Secret; title: ReactNode; onClose: () => void }): ReactNode {
  return (
    <Dialog title={title} sticky onClose={onClose}>
      <div className="space-y-3 p-5">
        <div className="flex gap-2">
          <Input
            readOnly
            aria-label={secret.label}
            className="name"
            value={secret.text}
            onFocus={({ target }) => target.select()}
          />
          <CopyButton text={secret.text} />
        </div>
        <Notice tone="warn">Copy it now. It is shown only this once.</Notice>
        <p className="leading-6 text-muted">{secret.advice}</p>
      </div>
      <footer className="flex justify-end border-t px-5 py-3">
        <Button look="primary" onClick={onClose}>
          Done
        </Button>
      </footer>
    </Dialog>
  );
}

interface SecretDialogProps<Values extends FieldValues, Made> extends FormDialogProps<Values, Made> {
  readonly secretOf: (made: Made) => Secret;
}

/** A form that makes a secret, and then the one showing of it. */
export function SecretDialog<Values extends FieldValues, Made>(props: SecretDialogProps<Values, Made>): ReactNode {
  const { secretOf, ...form } = props;
  const close = use(CloseContext);
  // What it was opened for: making the secret can change what the screen would call it.
  const [title] = useState(form.title);
  const [secret, setSecret] = useState<Secret>();
  const isMade = useRef(false);
  if (secret) return <Shown title={title} secret={secret} onClose={close} />;
  const show = (made: Made): void => {
    isMade.current = true;
    setSecret(secretOf(made));
  };
  return (
    <CloseContext value={() => isMade.current || close()}>
      <FormDialog {...form} title={title} onDone={show} />
    </CloseContext>
  );
}
