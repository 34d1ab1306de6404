import { Check, X } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { useForm } from 'react-hook-form';
import { toast } from 'sonner';
import { useConsole } from '@/components/console/context';
import { screenPath } from '@/components/console/paths';
import { TextField } from '@/components/form/fields';
import { Form, FormFaults } from '@/components/form/form';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import type { Result } from '@/lib/model/faults';

interface DecisionProps {
  readonly id: number;
  /** That of the plan that this person has read. Without one they can only reject. */
  readonly token: string | undefined;
  /** Whether that plan also lets a request's sender enter the catalog and the schema. */
  readonly entry: boolean;
  /** Whether a request's read would be refused even after this approval. */
  readonly staysRefused: boolean;
  /** Choices that change the plan. */
  readonly children: ReactNode;
}

export function Decision({ id, token, entry, staysRefused, children }: DecisionProps): ReactNode {
  const { metalake, actions, refresh } = useConsole();
  const router = useRouter();
  const form = useForm({ defaultValues: { comment: '' } });
  const { isSubmitting } = form.formState;

  const approve = async (comment: string): Promise<Result<unknown>> => {
    const result = await actions.approveProposal(metalake, { id, token: token ?? '', comment, entry });
    if (result.failure) return result;
    const written = result.value;
    if (!written) toast.success('Approved. It now waits for a second person');
    else if (staysRefused) toast.warning(`Approved, as revision ${written.revision}, but the read is still refused`);
    else toast.success(`Approved, as revision ${written.revision}`);
    if (written && written.metalake !== metalake)
      router.push(screenPath(written.metalake, 'changes', { proposal: id }));
    return result;
  };
  const submit = async ({ comment }: { comment: string }, button?: string): Promise<Result<unknown>> => {
    const result = await (button === 'approve' ? approve(comment) : actions.rejectProposal(metalake, id, comment));
    await refresh(!result.failure);
    return result;
  };
  return (
    <Card title="Your decision">
      <Form form={form} submit={submit} className="space-y-3 p-4">
        {children}
        <TextField name="comment" label="Comment" prose multiline hint="For whoever sent it. A rejection needs one." />
        <FormFaults />
        <div className="flex justify-end gap-2">
          <Button type="submit" icon={X} disabled={isSubmitting}>
            Reject
          </Button>
          <Button
            type="submit"
            name="approve"
            look="primary"
            icon={Check}
            disabled={token === undefined || isSubmitting}
          >
            Approve
          </Button>
        </div>
      </Form>
    </Card>
  );
}
