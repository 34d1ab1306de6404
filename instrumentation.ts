/** Next calls this as it starts. `serve` has opened the database by then, and only `next dev` has not. */
export async function register(): Promise<void> {
  if (process.env.NODE_ENV === 'development' && process.env.NEXT_RUNTIME === 'nodejs') {
    // Both modules find the project's files from their own place, so Next must not bundle them.
    const root = process.getBuiltinModule('node:url').pathToFileURL(`${process.cwd()}/`);
    const { buildCommand } = await import(/* turbopackIgnore: true */ `${root}scripts/steps.js`);
    await buildCommand();
    const { openForDevelopment } = await import(/* turbopackIgnore: true */ `${root}dist/cli/development.js`);
    await openForDevelopment();
  }
}
