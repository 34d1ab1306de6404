'use client';

import { Check, X } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useRef } from 'react';
import { useForm } from 'react-hook-form';
import { toast } from 'sonner';
import { useConsole } from '@/components/console/context';
import { screenPath } from '@/components/console/paths';
import { reaching } from '@/components/console/read';
import { TextField } from '@/components/form/fields';
import { Form, FormFaults, useIsSubmitting } from '@/components/form/form';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import type { Result } from '@/lib/model/faults';

interface DecisionProps {
  readonly id: number;
  /** That of the plan that this person has read. Without one they can only reject. */
  readonly token: string | undefined;
}

function Buttons({
  token,
  onChoose,
}: Pick<DecisionProps, 'token'> & { onChoose: (approves: boolean) => void }): ReactNode {
  const busy = useIsSubmitting();
  return (
    <div className="flex justify-end gap-2">
      <Button type="submit" onClick={() => onChoose(false)} icon={X} disabled={busy}>
        Reject
      </Button>
      <Button
        type="submit"
        onClick={() => onChoose(true)}
        look="primary"
        icon={Check}
        disabled={token === undefined || busy}
      >
        Approve
      </Button>
    </div>
  );
}

export function Decision({ id, token }: DecisionProps): ReactNode {
  const { metalake, actions, refresh } = useConsole();
  const router = useRouter();
  const form = useForm({ defaultValues: { comment: '' } });

  const approves = useRef(false);

  const approve = async (comment: string): Promise<Result<unknown>> => {
    const result = await reaching(actions.approveProposal(metalake, { id, token: token ?? '', comment }));
    if (result.failure) return result;
    const written = result.value;
    toast.success(written ? `Approved, as revision ${written.revision}` : 'Approved. It now waits for a second person');
    if (written && written.metalake !== metalake)
      router.push(screenPath(written.metalake, 'changes', { proposal: String(id) }));
    return result;
  };
  const submit = async ({ comment }: { comment: string }): Promise<Result<unknown>> => {
    const result = await (approves.current
      ? approve(comment)
      : reaching(actions.rejectProposal(metalake, id, comment)));
    await refresh(!result.failure);
    return result;
  };
  return (
    <Card title="Your decision">
      <Form form={form} submit={submit} className="space-y-3 p-4">
        <TextField name="comment" label="Comment" prose multiline hint="For whoever sent it. A rejection needs one." />
        <FormFaults />
        <Buttons token={token} onChoose={(chosen) => (approves.current = chosen)} />
      </Form>
    </Card>
  );
}
