import { PGlite } from '@electric-sql/pglite';
import { ERRNO, hookSync, SYNCING_PARAMS } from './pglite-sync';

type Module = PGlite['Module'];

/** The status with which PGlite leaves a statement that has failed in the ordinary way. */
const STATEMENT_FAILED = 100;

/**
 * One run of the embedded PostgreSQL. Where a server would crash and recover, as when it cannot write its log, PGlite
 * swallows the crash and runs on in a broken state. This stops it there: only a new run may touch the files again.
 */
export class Run {
  /** Why it ended, if not by `close`. */
  crash?: Error;
  private database!: PGlite;
  private module?: Module;
  private lastWords?: string;

  /** A scratch database is thrown away after use, so it is not synced. */
  static async start(dataDir: string, isScratch = false): Promise<Run> {
    const run = new Run();
    const listen = (line: string): boolean => {
      run.lastWords = /\b(?:FATAL|PANIC): +(.*)/.exec(line)?.[1] ?? run.lastWords;
      return false;
    };
    // The one way to the module of a start that fails.
    const setup = async (_: unknown, options: Partial<Module>): Promise<{ emscriptenOpts: unknown }> => ({
      emscriptenOpts: { ...options, preRun: [...options.preRun!, hookSync, (module: Module) => (run.module = module)] },
    });
    try {
      const extensions = { run: { name: 'run', setup } };
      const startParams = isScratch ? undefined : SYNCING_PARAMS;
      run.database = await PGlite.create({ dataDir, startParams, onStderr: listen, extensions });
    } catch (error) {
      throw run.abandon(error);
    }
    run.catchCrashes(run.database.Module);
    return run;
  }

  /** Sends messages of PostgreSQL's protocol, and gives the reply. */
  exchange(messages: readonly Uint8Array[]): Promise<Buffer> {
    const reply: Buffer[] = [];
    // Copied, because PGlite uses its buffer again. Its other methods would also keep every reply, parsed, for good.
    const options = { syncToFs: false, onRawData: (bytes: Uint8Array) => reply.push(Buffer.from(bytes)) };
    return this.database.runExclusive(async () => {
      for (const message of messages) {
        if (!this.crash) await this.database.execProtocolRawStream(message, options);
        if (this.crash) throw this.crash;
      }
      return Buffer.concat(reply);
    });
  }

  async close(): Promise<void> {
    if (!this.crash) await this.database.close();
  }

  /** PGlite has no option or event for a crash, and a trap prints nothing, so this wraps the call that it guards. */
  private catchCrashes(module: Module): void {
    const step = module._PostgresMainLoopOnce;
    module._PostgresMainLoopOnce = () => {
      this.lastWords = undefined;
      try {
        step();
      } catch (error) {
        if ((error as { status?: number }).status !== STATEMENT_FAILED) this.abandon(error);
        throw error;
      }
    };
  }

  /** Closes its files, with none of the writing that a shutdown does. */
  private abandon(error: unknown): Error {
    const files = this.module?.FS as unknown as { streams: unknown[]; close(stream: unknown): void } | undefined;
    for (const stream of files?.streams ?? []) if (stream) files?.close(stream);
    // The errors of PGlite's file system have no message.
    const { errno, message = `the file system gave error ${errno}` } = error as NodeJS.ErrnoException;
    return (this.crash = new Error(this.lastWords ?? (errno === ERRNO.ENOSPC ? 'No space left on device' : message)));
  }
}
