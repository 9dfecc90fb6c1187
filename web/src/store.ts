// The rule sets that this browser holds. Opening something always makes a new one, so nothing is overwritten.

import { createStore, del, update, values } from "idb-keyval";

/** What a link or an example gives. */
export interface Contents {
  name: string;
  files: ReadonlyMap<string, string>;
  patches?: readonly string[];
  /** What is typed into the pages' own fields, such as a goal. */
  fields?: Record<string, string>;
  /** The file in the editor. */
  path?: string;
}

export interface Project extends Required<Contents> {
  id: string;
  /** The files as they were opened, for the page of changes. */
  opened: ReadonlyMap<string, string>;
  /** An example that nobody has edited is not worth keeping. */
  isExample: boolean;
  savedAt: number;
}

const shelf = createStore("loot-studio", "projects");
const CURRENT = "loot-studio-current";

const newId = (): string => crypto.getRandomValues(new Uint32Array(3)).join("-");

export function newProject(
  { name, files, patches = [], fields = {}, path = "" }: Contents,
  isExample = false,
): Project {
  return { id: newId(), name, files, patches, fields, path, opened: files, isExample, savedAt: 0 };
}

/** The latest first. */
export async function projects(): Promise<Project[]> {
  return (await values<Project>(shelf)).sort((a, b) => b.savedAt - a.savedAt);
}

/** The one that this tab had open, or else the latest. */
export async function lastProject(): Promise<Project | undefined> {
  const all = await projects();
  return all.find(({ id }) => id === sessionStorage.getItem(CURRENT)) ?? all[0];
}

/** If another tab has saved the same project since, this one goes on as a copy, and the answer is true. */
export async function save(project: Project): Promise<boolean> {
  let isStale = false;
  await update<Project>(
    project.id,
    (stored) => {
      isStale = stored !== undefined && stored.savedAt > project.savedAt && !sameFiles(stored.files, project.files);
      if (stored && isStale) return stored;
      project.savedAt = Math.max(Date.now(), project.savedAt + 1);
      return project;
    },
    shelf,
  );
  if (isStale) await save(Object.assign(project, { id: newId(), name: `${project.name} (copy)` }));
  else sessionStorage.setItem(CURRENT, project.id);
  return isStale;
}

export const forget = (project: Project): Promise<void> => del(project.id, shelf);

export const sameFiles = (a: Project["files"], b: Project["files"]): boolean =>
  a.size === b.size && [...a].every(([path, text]) => b.get(path) === text);
