// The page's handle on an engine, which runs in a Worker and so can't hold the page up.

const source = URL.createObjectURL(new Blob([globalThis.WORKER_SOURCE], { type: "text/javascript" }));

/** For the calls that were under way when an engine was stopped. */
export class Stopped extends Error {}

/** @param {Response} packed */
export async function compile({ ok, status, body }) {
  if (!ok || !body) throw new Error(`the engine can't be fetched (${status})`);
  const headers = { "content-type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(body.pipeThrough(new DecompressionStream("gzip")), { headers }));
}

export class Engine {
  /** @type {(lines: string[]) => void} */
  onPrint = () => {};
  /** @type {Worker | undefined} */
  #worker;
  /** @type {{resolve: (value: any) => void, reject: (error: Error) => void, since: number}[]} */
  #waiting = [];
  #module;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
  }

  /** The milliseconds for which it has owed an answer. */
  get busyFor() {
    return performance.now() - (this.#waiting[0]?.since ?? performance.now());
  }

  /**
   * @param {string} call
   * @param {object} fields
   * @returns {Promise<any>}
   */
  call(call, fields = {}) {
    (this.#worker ??= this.#start()).postMessage({ call, ...fields });
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject, since: performance.now() }));
  }

  /** The next call gets a fresh one. */
  stop() {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#waiting.splice(0)) reject(new Stopped());
  }

  #start() {
    const worker = new Worker(source);
    worker.postMessage(this.#module);
    worker.onmessage = ({ data: { value, error, isFatal, prints } }) => {
      const asker = worker === this.#worker ? this.#waiting.shift() : undefined;
      if (asker && prints.length) this.onPrint(prints);
      if (error) asker?.reject(new Error(error));
      else asker?.resolve(value);
      if (asker && isFatal) this.stop();
    };
    return worker;
  }
}
