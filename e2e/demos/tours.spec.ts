/** At full speed, as tests. `npm run demo` sets DEMO, which slows them down for an audience. */
import { test } from '../support/sample';
import { Presenter } from './presenter';
import { Recorder } from './recorder';
import { Stage } from './stage';
import { TOURS } from './tours.js';

const { DEMO, DEMO_RECORDING } = process.env;

for (const [name, title] of Object.entries(TOURS)) {
  test(title, { tag: [`@${name}`, '@thorough'] }, async ({ sample: _loaded, page, server }, testInfo) => {
    const recorder = DEMO_RECORDING ? new Recorder(page, testInfo.outputPath()) : undefined;
    const me = new Presenter(page, server, DEMO ? new Stage(page, recorder) : undefined);
    const { cast, prepare, play } = await import(`./${name}`);
    await prepare?.(me.quickly);
    await me.signInAll(cast);
    await me.open(title, cast[0]);
    await play(me);
    await recorder?.save(`${DEMO_RECORDING}/${name}.mp4`);
  });
}
