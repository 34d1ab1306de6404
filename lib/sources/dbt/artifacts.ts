import { hash } from 'node:crypto';
import type * as z from 'zod';
import { faultIn } from '../../model/faults';
import { isMapping, quote } from '../../model/values';
import type { JsonDocument } from '../inventory';
import { flawsIn } from '../salvage';
import { Catalog, Manifest } from './shapes';

export interface CatalogFile {
  readonly file: string;
  /** By the manifest's ids. */
  readonly relations: ReadonlyMap<string, unknown>;
  readonly errors: readonly string[];
}

export interface Project {
  readonly file: string;
  readonly name?: string;
  readonly manifest: Manifest;
  /** The nodes and sources, by id. */
  readonly entries: ReadonlyMap<string, unknown>;
  catalog?: CatalogFile;
}

/** `manifest`, `catalog`, `run-results` and so on. Before dbt 0.19 an artifact did not say, and its keys tell. */
function artifactOf(value: unknown): string | undefined {
  if (!isMapping(value)) return undefined;
  const metadata = isMapping(value.metadata) ? value.metadata : {};
  const url = metadata.dbt_schema_version;
  const said = typeof url === 'string' ? /\/dbt\/([\w-]+)\/v\d/.exec(url)?.[1] : undefined;
  if (said || !isMapping(value.nodes)) return said;
  if ('macros' in value || 'adapter_type' in metadata) return 'manifest';
  return 'errors' in value || 'sources' in value ? 'catalog' : undefined;
}

export const isDbt = (value: unknown): boolean => artifactOf(value) !== undefined;

function parsed<T extends z.ZodType>(schema: T, { name, value }: JsonDocument): z.output<T> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw faultIn(name, `This is not a whole dbt ${artifactOf(value)}: ${flawsIn(result.error, value).join('; ')}.`);
}

const entriesOf = ({ nodes, sources }: Pick<Manifest, 'nodes' | 'sources'>): Map<string, unknown> =>
  new Map([...Object.entries(nodes), ...Object.entries(sources ?? {})]);

/** Before dbt 1.6 a manifest had only the MD5 of the name, which is one of the packages in its ids. */
function projectName({ metadata }: Manifest, ids: Iterable<string>): string | undefined {
  if (metadata?.project_name) return metadata.project_name;
  const packages = [...new Set(Array.from(ids, (id) => id.split('.')[1] ?? ''))].filter(Boolean).sort();
  return packages.find((name) => hash('md5', name) === metadata?.project_id) ?? packages[0];
}

function addCatalog(document: JsonDocument, projects: readonly Project[]): void {
  const [file, catalog] = [document.name, parsed(Catalog, document)];
  const relations = entriesOf(catalog);
  const shared = projects.map(({ entries }) => [...relations.keys()].filter((id) => entries.has(id)).length);
  const most = Math.max(...shared);
  const project = projects[shared.indexOf(most)];
  if (!project) throw faultIn(file, 'A dbt catalog holds no tags or owners. Give it together with its manifest.json.');
  if (most === 0 && relations.size > 0)
    throw faultIn(file, `This dbt catalog is of another project: ${project.file} has none of its nodes.`);
  if (project.catalog)
    throw faultIn(file, `${project.file} has the catalog ${project.catalog.file} already. Give only one of the two.`);
  project.catalog = { file, relations, errors: catalog.errors ?? [] };
}

/** Each manifest, with the catalog that has most of its ids. */
export function projectsOf(documents: readonly JsonDocument[]): Project[] {
  const projects: Project[] = [];
  for (const document of documents) {
    const [file, artifact] = [document.name, artifactOf(document.value)];
    if (artifact === 'catalog') continue;
    if (artifact !== 'manifest') {
      const found = artifact ? `dbt's ${quote(artifact)} artifact` : 'no dbt artifact';
      throw faultIn(file, `This is ${found}. Give manifest.json, and catalog.json if you have it.`);
    }
    const manifest = parsed(Manifest, document);
    const entries = entriesOf(manifest);
    const name = projectName(manifest, entries.keys());
    const twin = projects.find((project) => project.name === name);
    if (twin) throw faultIn(file, `${twin.file} is a manifest of the same dbt project. Give only one of the two.`);
    projects.push({ file, name, manifest, entries });
  }
  for (const document of documents) if (artifactOf(document.value) === 'catalog') addCatalog(document, projects);
  return projects;
}
