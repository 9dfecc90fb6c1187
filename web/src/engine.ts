// The compiler, in workers. WebAssembly cannot be interrupted, so to stop a question is to end its worker.

import type { Reply } from "./worker";

/** The rules at one moment. It is never changed, so identity tells whether they are the same. */
export interface Snapshot {
  readonly files: ReadonlyMap<string, string>;
  /** The files that `loot.toml` leaves out, and that are applied as patches. */
  readonly patches: readonly string[];
}

interface Job {
  rules: Snapshot;
  request: object;
  topic: string;
  resolve(value: never): void;
  reject(error: Error): void;
}

/** How long a question that nobody waits for may run on, at the least, since a new worker must read the rules afresh. */
const GRACE_MS = { edited: 400, replaced: 3000 };

let compiled: Promise<WebAssembly.Module> | undefined;

function compilerModule(): Promise<WebAssembly.Module> {
  compiled ??= fetch("lootc.wasm")
    .then(async (response) => WebAssembly.compile(await response.arrayBuffer()))
    .catch((error) => {
      compiled = undefined;
      throw error;
    });
  return compiled;
}

/** Tells of `busy`, whenever a lane starts or stops work, and of a `crash`. */
export const engineEvents = new EventTarget();

/** One worker, and the questions that wait for it. */
class Lane {
  #worker?: Worker;
  #known?: Snapshot;
  /** How long the worker took over its first answer, which is what another would cost. */
  #warmUp?: number;
  #waiting: Job[] = [];
  #running?: { job: Job; since: number; deadline?: ReturnType<typeof setTimeout> };

  /** When it began the question that it is on. */
  get busySince(): number | undefined {
    return this.#running?.since;
  }

  /** A question takes the place of any earlier one on its topic, whose promise then never settles. */
  ask<T>(topic: string, rules: Snapshot, request: object): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#waiting = [
        ...this.#waiting.filter((job) => job.topic !== topic),
        { rules, request, topic, resolve, reject },
      ];
      const running = this.#running?.job;
      if (running?.topic === topic) this.#abandon(running.rules === rules ? GRACE_MS.replaced : GRACE_MS.edited);
      void this.#next();
    });
  }

  /** Forgets every question: the rules that they were about have changed. */
  outdate(): void {
    this.#waiting = [];
    this.#abandon(GRACE_MS.edited);
  }

  stop(): void {
    for (const job of this.#waiting.splice(0)) job.reject(new Error("Stopped."));
    if (this.#running) this.#finish({ error: "Stopped." }, true);
  }

  #abandon(grace: number): void {
    const running = this.#running;
    if (!running) return;
    running.job.resolve = running.job.reject = () => {};
    clearTimeout(running.deadline);
    const left = running.since + Math.max(grace, this.#warmUp ?? 0) - performance.now();
    running.deadline = setTimeout(() => this.#finish({ value: null }, true), left);
  }

  async #next(): Promise<void> {
    const job = this.#running ? undefined : this.#waiting.shift();
    if (!job) return;
    const running = { job, since: performance.now() };
    this.#running = running;
    engineEvents.dispatchEvent(new Event("busy"));
    try {
      const module = await compilerModule();
      if (this.#running !== running) return;
      this.#worker ??= this.#start(module);
      this.#worker.postMessage({ update: this.#update(job.rules), request: job.request });
    } catch (error) {
      if (this.#running === running) this.#finish({ crash: `it could not be loaded: ${error}` }, true);
    }
  }

  #start(module: WebAssembly.Module): Worker {
    const worker = new Worker("worker.js", { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) =>
      this.#worker === worker && this.#finish(data, "crash" in data);
    worker.onerror = ({ message }) =>
      this.#worker === worker && this.#finish({ crash: message || "its worker did not start" }, true);
    worker.postMessage(module);
    return worker;
  }

  /** What the worker must be told for it to have these rules. */
  #update(rules: Snapshot): object | undefined {
    const known = this.#known;
    if (known === rules) return undefined;
    this.#known = rules;
    const gone = [...(known?.files.keys() ?? [])].filter((path) => !rules.files.has(path)).map((path) => [path, null]);
    const changed = [...rules.files].filter(([path, text]) => known?.files.get(path) !== text);
    return { files: Object.fromEntries([...gone, ...changed]), patches: rules.patches };
  }

  #finish(reply: Reply, endWorker: boolean): void {
    const { job, deadline, since = 0 } = this.#running ?? {};
    clearTimeout(deadline);
    this.#warmUp ??= performance.now() - since;
    this.#running = undefined;
    if (endWorker) {
      this.#worker?.terminate();
      this.#worker = this.#known = this.#warmUp = undefined;
    }
    if ("crash" in reply) engineEvents.dispatchEvent(new CustomEvent("crash", { detail: reply.crash }));
    if ("value" in reply) job?.resolve(reply.value as never);
    else job?.reject(new Error("error" in reply ? reply.error : "The compiler stopped before it had an answer."));
    engineEvents.dispatchEvent(new Event("busy"));
    void this.#next();
  }
}

/** Each has its own worker, so that a slow question never holds up a quick one. */
export const lanes = {
  /** Completion, colours and the first messages. */
  typing: new Lane(),
  /** The figures that follow each keystroke. */
  odds: new Lane(),
  /** Curves, waits, goals and whatever else may take long. */
  study: new Lane(),
  /** Proofs and assertions. */
  checks: new Lane(),
  /** Downloads and imports, which an edit does not call off. */
  errands: new Lane(),
};
