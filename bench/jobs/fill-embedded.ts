import { fill } from '../filling';
import { fileOf } from '../job';

await fill({ folder: fileOf('embedded') });
