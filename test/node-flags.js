/** Optimising the embedded database's WebAssembly takes as long as starting it, and a short test never earns that back. */
export const QUICK_WASM = ['--liftoff-only', '--wasm-lazy-validation'];
