import { Option } from 'commander';
import { type Authorization, authorizationOf } from '../../changes/authority/authorization';
import { recognisedFirst } from '../../changes/suggestions';
import { engineOf, finish, planSummary, requirePerson, review } from '../../engine';
import { normalize } from '../../model/names';
import type { State } from '../../model/state';
import { USUAL_PATTERNS } from '../../model/tag-patterns';
import { markdownLines, reviewJson, reviewJsonLines, summarySentence } from '../../reports';
import type { Command } from '../command';
import { loadFiles } from '../files';
import type { FileOptions } from '../options';
import type { Answer } from '../output';
import { reviewLines } from '../text/review';
import { authorizationMarkdown, authorizationText } from '../text/authorization';

interface Options extends FileOptions {
  readonly as?: string;
  readonly summary?: boolean;
  readonly markdown?: boolean;
}

/** A user whom only the new state knows has no rights yet. One whom neither knows is a typing error. */
function authorizationFor(user: string, before: State, after: State, at: number): Authorization {
  const name = normalize(user);
  if (!after.users.byName.has(name)) requirePerson(engineOf(before), name);
  return finish(authorizationOf({ before, after, at, actor: { userId: before.users.byName.get(name)?.id } }));
}

async function answer(oldFile: string, newFile: string, { at, ...options }: Options): Promise<Answer> {
  // Loaded onto the old state, the new one shares what is unchanged, and the plan skips that.
  const [before, after] = (await loadFiles([oldFile, newFile], { chained: true })) as [State, State];
  const user = options.as;
  const authorization = user === undefined ? undefined : authorizationFor(user, before, after, at);
  const yes = authorization?.authorized;
  const authorizationLines = (write: typeof authorizationText): string[] =>
    authorization ? ['', ...write(user ?? '', authorization)] : [];
  if (options.summary) {
    const summary = finish(planSummary(before, after, at));
    return {
      yes,
      json: () => [JSON.stringify({ summary, ...authorization })],
      text: () => [summarySentence(summary), ...authorizationLines(authorizationText)],
    };
  }
  const whole = finish(review({ state: before, at }, { state: after, at }));
  // A bundle holds no tag patterns.
  const reviewed = reviewJson({ ...whole, newColumns: finish(recognisedFirst(whole.newColumns, USUAL_PATTERNS)) });
  return {
    yes,
    json: () => reviewJsonLines({ ...reviewed, ...authorization }),
    *text() {
      yield* options.markdown ? markdownLines(reviewed, `Access plan for ${after.name}`) : reviewLines(reviewed);
      yield* authorizationLines(options.markdown ? authorizationMarkdown : authorizationText);
    },
  };
}

export function registerPlan(program: Command): void {
  program
    .command('plan')
    .summary('show who gains and loses access between two bundles')
    .description(
      'Show who gains and loses access between two bundles, the risks, the new columns that become readable, the tests and guardrails that break, and the findings that appear and go. --json and --markdown name every user and object.',
    )
    .argument('<old>', 'the bundle before')
    .argument('<new>', 'the bundle after')
    .option('--as <user>', 'also say whether this user may make the change; exit 1 if not')
    .option('--summary', 'only count the changes')
    .addOption(new Option('--markdown', 'print a comment for a pull request').conflicts(['json', 'summary']))
    .examples(
      'plan prod.yaml proposed.yaml',
      'plan prod.yaml proposed.yaml --markdown',
      'plan prod.yaml proposed.yaml --as alice',
      'plan prod.yaml proposed.yaml --summary --json',
    )
    .answerWith(answer);
}
