// The open project. Every change goes through here, is saved, and is announced.

import { lanes, type Snapshot } from "./engine";
import { type Contents, forget, newProject, type Project, projects, sameFiles, save } from "./store";
import { warn } from "./widgets";

/** `opened` is another project; `edited`, other rules; `turned`, another file in the editor or a new list of them. */
type Happening = "opened" | "edited" | "turned";

const events = new EventTarget();
let project = newProject({ name: "", files: new Map() });
let snapshot: Snapshot = project;

export const current = (): Readonly<Project> => project;
export const rules = (): Snapshot => snapshot;
export const on = (happening: Happening, listener: () => void): void => events.addEventListener(happening, listener);

function announce(...happenings: Happening[]): void {
  if (happenings.includes("edited")) {
    snapshot = { files: project.files, patches: project.patches };
    for (const lane of [lanes.typing, lanes.odds, lanes.study, lanes.checks]) lane.outdate();
  }
  if (!project.files.has(project.path)) project.path = firstFile();
  for (const happening of happenings) events.dispatchEvent(new Event(happening));
}

/** The one with the most tables. */
function firstFile(): string {
  const tables = (text: string) => text.match(/^table /gm)?.length ?? 0;
  return (
    [...project.files].map(([path, text]) => ({ path, count: tables(text) })).sort((a, b) => b.count - a.count)[0]
      ?.path ?? ""
  );
}

function keep(): void {
  save(project).then(
    (isCopy) => {
      if (!isCopy) return;
      warn("Another tab has changed these rules, so this one goes on with a copy. Both are under Open.");
      announce("turned");
    },
    () => warn("This browser is not keeping your work, perhaps for lack of room. Download the rules before you leave."),
  );
}

export function resume(next: Project): void {
  if (project.isExample && project.id !== next.id) forget(project).catch(() => {});
  project = next;
  announce("opened", "turned", "edited");
  keep();
}

/** As a new project, unless the same is there already. */
export async function open(contents: Contents, isExample = false): Promise<void> {
  const stored = await projects().catch(() => []);
  const same = stored.find(
    ({ name, files, opened }) => name === contents.name && sameFiles(files, contents.files) && sameFiles(files, opened),
  );
  resume(
    same
      ? { ...newProject(contents), id: same.id, savedAt: same.savedAt, isExample: same.isExample && isExample }
      : newProject(contents, isExample),
  );
}

/** A file with no text is removed. */
export function write(changes: Iterable<readonly [path: string, text: string | undefined]>): void {
  const files = new Map(project.files);
  for (const [path, text] of changes) {
    if (text === undefined) files.delete(path);
    else files.set(path, text);
  }
  const isListed = files.size === project.files.size && [...files.keys()].every((path) => project.files.has(path));
  Object.assign(project, { files, patches: project.patches.filter((path) => files.has(path)), isExample: false });
  announce(...(isListed ? [] : (["turned"] as const)), "edited");
  keep();
}

export function applyPatch(path: string, applies: boolean): void {
  project.patches = [...project.patches.filter((other) => other !== path), ...(applies ? [path] : [])];
  announce("edited");
  keep();
}

export function turnTo(path: string): void {
  project.path = path;
  announce("turned");
  keep();
}

export function amend(changes: Partial<Pick<Project, "name" | "fields">>): void {
  Object.assign(project, changes);
  keep();
}
