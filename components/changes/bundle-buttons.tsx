import { Upload } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { BundleFileField, withBundleFile } from '@/components/form/bundle-file';
import { CheckField } from '@/components/form/fields';
import { FormDialog } from '@/components/form/form-dialog';
import { Opens } from '@/components/form/opens';
import { Term } from '@/components/help/term';
import { DownloadLink } from './download-link';

function UploadDialog(): ReactNode {
  const { metalake, actions, goTo } = useConsole();
  const [file, setFile] = useState<File>();
  return (
    <FormDialog
      title="Upload a bundle"
      verb="See the plan"
      initial={{ force: false }}
      submit={({ force }) => withBundleFile(file, (bundle) => actions.draftUpload(metalake, { ...bundle, force }))}
      onDone={(draft) => goTo('changes', { draft })}
    >
      <p className="text-muted">
        A <Term of="bundle">bundle</Term> holds a whole metalake. It becomes a draft that makes this one just as the
        file says. Nothing changes until you apply it.
      </p>
      <BundleFileField onChange={setFile} />
      <CheckField name="force" label="Even if it undoes what was changed here since the file was downloaded" />
    </FormDialog>
  );
}

/** For those who may see everyone's access. */
export function BundleButtons(): ReactNode {
  return (
    <>
      <DownloadLink format="yaml">Download the bundle</DownloadLink>
      <Opens intent={{ to: 'bundle.load' }} label="Upload a bundle" icon={Upload}>
        <UploadDialog />
      </Opens>
    </>
  );
}
