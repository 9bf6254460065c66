// The engine's thread. It is sent the compiled module, and then calls, which it answers in order.

import start from "cabinet:engine";

/** @type {ReturnType<typeof start> | undefined} */
let starting;

self.onmessage = async ({ data }) => {
  if (!starting) {
    starting = new Promise((resolve, reject) => {
      start({ instantiateWasm: (imports, done) => void WebAssembly.instantiate(/** @type {WebAssembly.Module} */ (data), imports).then(done, reject) }).then(resolve, reject);
    });
    return;
  }
  try {
    const engine = await starting;
    const call = engine.stringToNewUTF8(JSON.stringify(data));
    const answer = JSON.parse(engine.UTF8ToString(engine._cabinet_call(call)));
    engine._free(call);
    const places = ["frame", "predict"].includes(data.call) ? ["pixels", "chart", "samples"].filter((key) => answer.value?.[key]) : [];
    const transfer = places.map((key) => {
      const [address, length] = answer.value[key];
      return (answer.value[key] = engine.HEAPU8.slice(address, address + length).buffer);
    });
    self.postMessage(answer, { transfer });
  } catch (error) {
    self.postMessage({ error: `the engine has stopped, perhaps for lack of memory: ${error}`, isFatal: true, prints: [] });
  }
};
