/** Next calls this as it starts. `serve` has opened the database by then, and only `next dev` has not. */
export async function register(): Promise<void> {
  if (process.env.NODE_ENV !== 'development' || process.env.NEXT_RUNTIME !== 'nodejs') return;
  // Both find the project's files from their own place, so Next must not bundle them.
  const root = process.getBuiltinModule('node:url').pathToFileURL(`${process.cwd()}/`);
  await (await import(/* turbopackIgnore: true */ /* webpackIgnore: true */ `${root}scripts/steps.js`)).buildCommand();
  await (
    await import(/* turbopackIgnore: true */ /* webpackIgnore: true */ `${root}dist/cli/development.js`)
  ).openForDevelopment();
}
