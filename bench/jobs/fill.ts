import { emptyDatabase } from '../database';
import { fill } from '../filling';

await fill({ url: await emptyDatabase() });
